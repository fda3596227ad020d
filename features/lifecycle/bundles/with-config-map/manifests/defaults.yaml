apiVersion: v1
kind: ConfigMap
metadata:
  name: notes-defaults
data:
  theme: plain
