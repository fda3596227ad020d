apiVersion: v1
kind: Secret
metadata: {name: kiln}
Data: {password: not base64}
