apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: notes
spec:
  selector:
    matchLabels: {app: notes}
  endpoints: [{port: metrics}]
