apiVersion: v1
kind: Service
metadata: {name: kiln}
spec: {clusterIP: None, ports: [{port: 80}]}
