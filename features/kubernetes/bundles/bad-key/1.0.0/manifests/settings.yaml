apiVersion: v1
kind: ConfigMap
metadata: {name: kiln}
data: {top heat: "900"}
