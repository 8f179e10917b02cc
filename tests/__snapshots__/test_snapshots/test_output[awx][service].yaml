# Written by awx-gitops. Edit the stack, not this file.
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-service
  namespace: awx
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: awx-web
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/component: awx
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 8052
