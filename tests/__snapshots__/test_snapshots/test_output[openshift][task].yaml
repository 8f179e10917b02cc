# Written by awx-gitops. Edit the stack, not this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-task
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-task
  namespace: awx
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: awx-task
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/component: awx
  progressDeadlineSeconds: 1800
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/component: awx
        awx-gitops/instance: awx
        app.kubernetes.io/name: awx-task
        awx-gitops/role: task
        app.kubernetes.io/version: '24.6.1'
      annotations:
        kubectl.kubernetes.io/default-container: awx-task
    spec:
      serviceAccountName: awx
      automountServiceAccountToken: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      initContainers:
      - name: init-database
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.gate
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"accept_new_secret_key": false, "copy": ["database", "secret-key", "websocket"], "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "secrets": {"database": {"created": true, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}, "receptor-ca": {"created": true, "keys": {"tls.crt": "tls.crt", "tls.key": "tls.key"}, "name": "awx-receptor-ca"}, "secret-key": {"created": true, "keys": {"secret_key": "secret_key"}, "name": "awx-secret-key"}, "websocket": {"created": true, "keys": {"secret": "secret"}, "name": "awx-broadcast-websocket"}, "work-signing": {"created": true, "keys": {"work-private-key.pem": "work-private-key.pem", "work-public-key.pem": "work-public-key.pem"}, "name": "awx-receptor-work-signing"}}}'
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
        - name: awx-gitops-gate
          mountPath: /opt/awx-gitops/runtime
          readOnly: true
        - name: awx-gitops-state
          mountPath: /var/run/awx-gitops
        - name: awx-gitops-database
          mountPath: /etc/tower/secrets/database
          readOnly: true
        - name: awx-secret-key
          mountPath: /etc/tower/secrets/secret-key
          readOnly: true
        - name: awx-gitops-websocket
          mountPath: /etc/tower/secrets/websocket
          readOnly: true
        - name: awx-receptor-ca
          mountPath: /etc/tower/secrets/receptor-ca
          readOnly: true
        - name: awx-receptor-work-signing
          mountPath: /etc/tower/secrets/work-signing
          readOnly: true
        - name: awx-gitops-checked-secrets
          mountPath: /var/run/checked-secrets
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
          value: '{"secrets": {"receptor-ca": {"created": true, "keys": {"tls.crt": "tls.crt", "tls.key": "tls.key"}, "name": "awx-receptor-ca"}}}'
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
        - name: awx-receptor-tls
          mountPath: /etc/receptor/tls/
      containers:
      - name: redis
        image: docker.io/redis:7
        imagePullPolicy: IfNotPresent
        args:
        - redis-server
        - /etc/redis.conf
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - name: awx-redis-config
          mountPath: /etc/redis.conf
          subPath: redis.conf
          readOnly: true
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: awx-redis-data
          mountPath: /data
      - name: awx-task
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /usr/bin/launch_awx_task.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_task.conf
        - name: AWX_COMPONENT
          value: task
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: MY_POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: MY_POD_UID
          valueFrom:
            fieldRef:
              fieldPath: metadata.uid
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
        - name: awx-settings
          mountPath: /etc/tower/settings.py
          subPath: settings.py
          readOnly: true
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
          readOnly: true
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/execution_environments.py
          subPath: execution_environments.py
          readOnly: true
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/ldap.py
          subPath: ldap.py
          readOnly: true
        - name: awx-gitops-checked-secrets
          mountPath: /etc/tower/secrets
        - name: awx-secret-key
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
          readOnly: true
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-receptor-config
          mountPath: /etc/receptor/
        - name: awx-receptor-work-signing
          mountPath: /etc/receptor/work_private_key.pem
          subPath: work-private-key.pem
          readOnly: true
        - name: receptor-socket
          mountPath: /var/run/receptor
        - name: awx-projects
          mountPath: /var/lib/awx/projects
      - name: awx-ee
        image: quay.io/ansible/awx-ee:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /bin/sh
        - -c
        - cd /etc/receptor && if [ ! -s receptor.conf ]; then sed "s/THIS_NODE/$HOSTNAME/" receptor-default.conf > receptor.conf; fi && cd - >/dev/null && exec receptor --config /etc/receptor/receptor.conf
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
        - name: awx-receptor-config
          mountPath: /etc/receptor/
        - name: awx-receptor-work-signing
          mountPath: /etc/receptor/work_private_key.pem
          subPath: work-private-key.pem
          readOnly: true
        - name: receptor-socket
          mountPath: /var/run/receptor
        - name: awx-projects
          mountPath: /var/lib/awx/projects
        - name: awx-default-receptor-config
          mountPath: /etc/receptor/receptor-default.conf
          subPath: receptor.conf
          readOnly: true
        - name: awx-receptor-tls
          mountPath: /etc/receptor/tls/
        - name: awx-receptor-ca
          mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          subPath: tls.crt
          readOnly: true
      - name: awx-rsyslog
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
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
        - name: awx-settings
          mountPath: /etc/tower/settings.py
          subPath: settings.py
          readOnly: true
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/credentials.py
          subPath: credentials.py
          readOnly: true
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/execution_environments.py
          subPath: execution_environments.py
          readOnly: true
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/ldap.py
          subPath: ldap.py
          readOnly: true
        - name: awx-gitops-checked-secrets
          mountPath: /etc/tower/secrets
        - name: awx-secret-key
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
          readOnly: true
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
      volumes:
      - name: awx-gitops-gate
        configMap:
          name: awx-programs
          items:
          - key: database.py
            path: database.py
          - key: gate.py
            path: gate.py
          - key: key_guard.py
            path: key_guard.py
          - key: mounted.py
            path: mounted.py
          - key: schema.py
            path: schema.py
          - key: waiting.py
            path: waiting.py
          - key: revision-a5adc353ca
            path: .revision
      - name: awx-gitops-state
        emptyDir: {}
      - name: awx-gitops-database
        secret:
          secretName: awx-postgres-configuration
          items:
          - key: host
            path: host
          - key: port
            path: port
          - key: database
            path: database
          - key: username
            path: username
          - key: password
            path: password
          - key: sslmode
            path: sslmode
          - key: target_session_attrs
            path: target_session_attrs
          optional: true
      - name: awx-secret-key
        secret:
          secretName: awx-secret-key
          items:
          - key: secret_key
            path: SECRET_KEY
          optional: true
      - name: awx-gitops-websocket
        secret:
          secretName: awx-broadcast-websocket
          items:
          - key: secret
            path: secret
          optional: true
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          optional: true
      - name: awx-receptor-work-signing
        secret:
          secretName: awx-receptor-work-signing
          items:
          - key: work-private-key.pem
            path: work-private-key.pem
          - key: work-public-key.pem
            path: work-public-key.pem
          optional: true
      - name: awx-gitops-checked-secrets
        emptyDir:
          medium: Memory
      - name: awx-gitops-receptor-identity
        configMap:
          name: awx-programs
          items:
          - key: kube.py
            path: kube.py
          - key: mounted.py
            path: mounted.py
          - key: receptor_identity.py
            path: receptor_identity.py
          - key: secret_values.py
            path: secret_values.py
          - key: waiting.py
            path: waiting.py
          - key: revision-33e8044e32
            path: .revision
      - name: awx-receptor-tls
        emptyDir: {}
      - name: awx-redis-config
        configMap:
          name: awx-awx-configmap
          items:
          - key: redis_conf
            path: redis.conf
          - key: revision-3145d0a9a2
            path: .revision
      - name: awx-redis-socket
        emptyDir: {}
      - name: awx-redis-data
        emptyDir: {}
      - name: awx-settings
        configMap:
          name: awx-awx-configmap
          items:
          - key: task_settings
            path: settings.py
          - key: revision-59b9b80ca5
            path: .revision
      - name: awx-application-credentials
        configMap:
          name: awx-awx-configmap
          items:
          - key: credentials.py
            path: credentials.py
          - key: execution_environments.py
            path: execution_environments.py
          - key: ldap.py
            path: ldap.py
          - key: revision-915b731a5d
            path: .revision
      - name: rsyslog-socket
        emptyDir: {}
      - name: awx-receptor-config
        emptyDir: {}
      - name: receptor-socket
        emptyDir: {}
      - name: awx-projects
        persistentVolumeClaim:
          claimName: awx-projects-claim
      - name: awx-default-receptor-config
        configMap:
          name: awx-awx-configmap
          items:
          - key: receptor_conf
            path: receptor.conf
          - key: revision-6322fc4937
            path: .revision
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx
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
  name: awx
  namespace: awx
rules:
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ''
  resources:
  - pods/attach
  verbs:
  - create
- apiGroups:
  - ''
  resources:
  - secrets
  verbs:
  - get
  - create
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx
subjects:
- kind: ServiceAccount
  name: awx
  namespace: awx
