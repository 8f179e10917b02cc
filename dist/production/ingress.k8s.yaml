# Written by awx-gitops. Edit the stack, not this file.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx
  namespace: awx
spec:
  parentRefs:
  - group: gateway.networking.k8s.io
    kind: Gateway
    name: public
    namespace: gateway
  hostnames:
  - awx.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /websocket
    - path:
        type: PathPrefix
        value: /api/websocket
    backendRefs:
    - group: ''
      kind: Service
      name: awx-service
      port: 80
      weight: 1
    timeouts:
      request: 0s
  - matches:
    - path:
        type: PathPrefix
        value: /
    backendRefs:
    - group: ''
      kind: Service
      name: awx-service
      port: 80
      weight: 1
    timeouts:
      request: 120s
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-tls
  namespace: awx
spec:
  secretName: awx-tls
  dnsNames:
  - awx.example.com
  issuerRef:
    group: cert-manager.io
    kind: ClusterIssuer
    name: letsencrypt
