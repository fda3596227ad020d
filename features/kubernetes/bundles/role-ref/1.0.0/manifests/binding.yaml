apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kiln-worker}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kiln-worker}
