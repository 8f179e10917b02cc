language: python
app: pipenv run python main.py
output: dist
importDirectory: imports/awx_gitops_imports
imports:
  - imports/crds/argocd-application.yaml
  - imports/crds/flux-kustomization.yaml
