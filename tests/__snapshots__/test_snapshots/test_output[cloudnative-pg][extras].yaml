# Written by awx-gitops. Edit the stack, not this file.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    awx-gitops/instance: awx
    awx-gitops/retain: 'true'
  name: awx-db
  namespace: awx
spec:
  instances: 3
  imageName: ghcr.io/cloudnative-pg/postgresql:15
  bootstrap:
    initdb:
      database: awx
      owner: awx
  storage:
    size: 20Gi
