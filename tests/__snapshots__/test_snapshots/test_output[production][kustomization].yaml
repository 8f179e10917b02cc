# Written by awx-gitops. Edit the stack, not this file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  annotations:
    awx-gitops/cluster: production
resources:
- config.k8s.yaml
- postgres.k8s.yaml
- setup.k8s.yaml
- backup.k8s.yaml
- web.k8s.yaml
- task.k8s.yaml
- service.k8s.yaml
- ingress.k8s.yaml
- network.k8s.yaml
- monitoring.k8s.yaml
- tidy.k8s.yaml
- programs.k8s.yaml
- secret-awx-admin-password.k8s.yaml
- secret-awx-broadcast-websocket.k8s.yaml
- secret-awx-postgres-configuration.k8s.yaml
- secret-awx-receptor-ca.k8s.yaml
- secret-awx-receptor-work-signing.k8s.yaml
- secret-awx-secret-key.k8s.yaml
