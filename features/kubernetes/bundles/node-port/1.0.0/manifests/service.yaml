apiVersion: v1
kind: Service
metadata: {name: kiln}
spec: {type: NodePort, ports: [{port: 80, targetPort: 8080, nodePort: 30080}]}
