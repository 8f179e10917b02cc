# Written by awx-gitops. Edit the stack, not this file.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  finalizers:
  - resources-finalizer.argocd.argoproj.io
  name: awx
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/awx.git
    path: dist/awx
    targetRevision: HEAD
  destination:
    server: https://kubernetes.default.svc
    namespace: awx
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
    - CreateNamespace=true
    retry:
      limit: 10
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 30s
