apiVersion: v1
kind: ConfigMap
metadata: {name: kiln}
data: {heat: low}
