apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: kiln.v1.0.0}
spec:
  displayName: Kiln
  version: 1.0.0
  installModes: [{type: AllNamespaces, supported: true}]
  install: {strategy: deployment, spec: {deployments: []}}
