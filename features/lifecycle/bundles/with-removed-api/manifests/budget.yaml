apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: notes
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: notes}
