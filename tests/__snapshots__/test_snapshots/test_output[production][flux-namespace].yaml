# Written by awx-gitops. Edit the stack, not this file.
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: awx
