apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: kiln-usual}
description: For every pod.
value: 0
globalDefault: true
