apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: pages.notes.example.com
spec:
  group: notes.example.com
  version: v1
  names: {kind: Page, plural: pages}
