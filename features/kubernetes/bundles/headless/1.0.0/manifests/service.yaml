apiVersion: v1
kind: Service
metadata: {name: kiln}
spec: {ports: [{port: 80}]}
