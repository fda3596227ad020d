apiVersion: v1
kind: Secret
metadata: {name: kiln}
type: example.com/glaze
