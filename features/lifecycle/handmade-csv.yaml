apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: handmade.v1.0.0}
spec:
  displayName: Handmade
  version: 1.0.0
  installModes: [{type: AllNamespaces, supported: true}]
  install:
    strategy: deployment
    spec:
      deployments:
        - name: handmade
          spec:
            replicas: 0
            selector: {matchLabels: {app: handmade}}
            template:
              metadata: {labels: {app: handmade}}
              spec: {containers: [{name: operator, image: "operators.olmspec.invalid/operator:v1"}]}
