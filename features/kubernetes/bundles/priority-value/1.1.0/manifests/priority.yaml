apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: kiln-high}
value: 2000
