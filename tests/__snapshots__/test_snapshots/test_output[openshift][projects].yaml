# Written by awx-gitops. Edit the stack, not this file.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
    awx-gitops/retain: 'true'
  name: awx-projects-claim
  namespace: awx
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 8Gi
