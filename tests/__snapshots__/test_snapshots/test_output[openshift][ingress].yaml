# Written by awx-gitops. Edit the stack, not this file.
apiVersion: route.openshift.io/v1
kind: Route
metadata:
  annotations:
    haproxy.router.openshift.io/timeout: 120s
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx
  namespace: awx
spec:
  host: awx.apps.example.com
  to:
    kind: Service
    name: awx-service
    weight: 100
  port:
    targetPort: http
  tls:
    termination: edge
    insecureEdgeTerminationPolicy: Redirect
  wildcardPolicy: None
