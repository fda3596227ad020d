apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: app
  namespace: ${NAMESPACE}
spec:
  name: app
  channel: stable
  source: main
  sourceNamespace: olm
