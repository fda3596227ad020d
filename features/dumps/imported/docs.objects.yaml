apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: docs
spec:
  targetNamespaces:
  - ${NAMESPACE}
status:
  namespaces:
  - ${NAMESPACE}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: wiki
spec:
  channel: early
  installPlanApproval: Automatic
  name: wiki
  source: shop
  sourceNamespace: olm
status:
  currentCSV: wiki.v1.0.0
  installedCSV: wiki.v1.0.0
  state: AtLatestKnown
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    olm.operatorGroup: docs
    olm.operatorNamespace: ${NAMESPACE}
    olm.targetNamespaces: ${NAMESPACE}
    operatorframework.io/properties: '{"properties":[{"type":"olm.package","value":{"packageName":"wiki","version":"1.0.0"}}]}'
  name: wiki.v1.0.0
spec:
  cleanup:
    enabled: false
  install:
    spec:
      deployments:
      - name: wiki-operator
        spec:
          selector:
            matchLabels:
              app: wiki-operator
          template:
            metadata:
              labels:
                app: wiki-operator
            spec:
              containers:
              - image: operators.olmspec.invalid/operator:v1
                name: operator
    strategy: deployment
  installModes:
  - supported: true
    type: OwnNamespace
  version: 1.0.0
status:
  phase: Succeeded
  reason: InstallSucceeded
