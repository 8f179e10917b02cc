# Written by awx-gitops. Edit the stack, not this file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- config.k8s.yaml
- secrets.k8s.yaml
- postgres.k8s.yaml
- projects.k8s.yaml
- setup.k8s.yaml
- web.k8s.yaml
- task.k8s.yaml
- service.k8s.yaml
- ingress.k8s.yaml
- mesh.k8s.yaml
- tidy.k8s.yaml
- programs.k8s.yaml
