apiVersion: v1
kind: ConfigMap
metadata: {name: kiln, annotations: {example.com/reload: true}}
