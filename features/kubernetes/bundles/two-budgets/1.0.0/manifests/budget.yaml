apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: kiln}
spec: {minAvailable: 1, maxUnavailable: 1}
