# Written by awx-gitops. Edit the stack, not this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-mesh
  namespace: awx
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: awx-mesh
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/component: awx
        awx-gitops/instance: awx
        app.kubernetes.io/name: awx-mesh
        awx-gitops/role: mesh
      annotations:
        awx-programs.awx-gitops/given.py: …
        awx-programs.awx-gitops/kube.py: …
        awx-programs.awx-gitops/mounted.py: …
        awx-programs.awx-gitops/receptor_identity.py: …
        awx-programs.awx-gitops/secret_values.py: …
        awx-programs.awx-gitops/waiting.py: …
        awx-mesh-receptor-config.awx-gitops/receptor_conf: |
          - node: {id: "awx-mesh"}
          - log-level: info
          - control-service: {service: control}
          - tls-server:
              name: tlsserver
              clientcas: /etc/receptor/tls/ca/mesh-CA.crt
              requireclientcert: true
              cert: /etc/receptor/tls/receptor.crt
              key: /etc/receptor/tls/receptor.key
              mintls13: false
          - ws-listener: {port: 27199, tls: tlsserver}
    spec:
      serviceAccountName: awx-mesh
      automountServiceAccountToken: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      initContainers:
      - name: init-receptor
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.receptor_identity
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"addresses": [], "hosts": [], "node": "awx-mesh", "route": true, "secrets": {"receptor-ca": {"created": true, "keys": {"tls.crt": "tls.crt", "tls.key": "tls.key"}, "name": "awx-receptor-ca"}}}'
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - name: awx-gitops-receptor-identity
          mountPath: /opt/awx-gitops/runtime
          readOnly: true
        - name: awx-gitops-state
          mountPath: /var/run/awx-gitops
        - name: awx-receptor-ca
          mountPath: /etc/tower/secrets/receptor-ca
          readOnly: true
        - name: awx-mesh-receptor-tls
          mountPath: /etc/receptor/tls/
      containers:
      - name: awx-mesh-mesh-ingress
        image: quay.io/ansible/awx-ee:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - receptor
        - --config
        - /etc/receptor/receptor.conf
        ports:
        - containerPort: 27199
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - name: awx-mesh-receptor-config
          mountPath: /etc/receptor/receptor.conf
          subPath: receptor.conf
          readOnly: true
        - name: awx-mesh-receptor-tls
          mountPath: /etc/receptor/tls/
        - name: awx-receptor-ca
          mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          subPath: tls.crt
          readOnly: true
      volumes:
      - name: awx-gitops-receptor-identity
        downwardAPI:
          items:
          - path: given.py
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['awx-programs.awx-gitops/given.py']
          - path: kube.py
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['awx-programs.awx-gitops/kube.py']
          - path: mounted.py
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['awx-programs.awx-gitops/mounted.py']
          - path: receptor_identity.py
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['awx-programs.awx-gitops/receptor_identity.py']
          - path: secret_values.py
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['awx-programs.awx-gitops/secret_values.py']
          - path: waiting.py
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['awx-programs.awx-gitops/waiting.py']
      - name: awx-gitops-state
        emptyDir: {}
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          optional: true
      - name: awx-mesh-receptor-tls
        emptyDir: {}
      - name: awx-mesh-receptor-config
        downwardAPI:
          items:
          - path: receptor.conf
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['awx-mesh-receptor-config.awx-gitops/receptor_conf']
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-mesh
  namespace: awx
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: awx-mesh
  ports:
  - name: ws
    port: 27199
    protocol: TCP
    targetPort: 27199
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-mesh-receptor-config
  namespace: awx
data:
  receptor_conf: |
    - node: {id: "awx-mesh"}
    - log-level: info
    - control-service: {service: control}
    - tls-server:
        name: tlsserver
        clientcas: /etc/receptor/tls/ca/mesh-CA.crt
        requireclientcert: true
        cert: /etc/receptor/tls/receptor.crt
        key: /etc/receptor/tls/receptor.key
        mintls13: false
    - ws-listener: {port: 27199, tls: tlsserver}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-mesh
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-mesh
  namespace: awx
rules:
- apiGroups:
  - route.openshift.io
  resources:
  - routes
  resourceNames:
  - awx-mesh
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-mesh
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-mesh
subjects:
- kind: ServiceAccount
  name: awx-mesh
  namespace: awx
---
apiVersion: route.openshift.io/v1
kind: Route
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-mesh
  namespace: awx
spec:
  to:
    kind: Service
    name: awx-mesh
    weight: 100
  port:
    targetPort: ws
  tls:
    termination: passthrough
    insecureEdgeTerminationPolicy: None
  wildcardPolicy: None
