apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: kiln-usual}
description: For all pods.
value: 0
globalDefault: true
