# Written by awx-gitops. Edit the stack, not this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-web
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-web
  namespace: awx
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: awx-web
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/component: awx
  progressDeadlineSeconds: 1800
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/component: awx
        awx-gitops/instance: awx
        app.kubernetes.io/name: awx-web
        awx-gitops/role: web
        app.kubernetes.io/version: '24.6.1'
      annotations:
        kubectl.kubernetes.io/default-container: awx-web
    spec:
      serviceAccountName: awx
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 0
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
      containers:
      - name: redis
        image: docker.io/redis:7
        imagePullPolicy: IfNotPresent
        args:
        - redis-server
        - /etc/redis.conf
        lifecycle:
          preStop:
            exec:
              command:
              - sleep
              - '5'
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
      - name: awx-web
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /usr/bin/launch_awx_web.sh
        ports:
        - containerPort: 8052
        readinessProbe:
          httpGet:
            path: /api/v2/ping/
            port: 8052
            scheme: HTTP
          periodSeconds: 5
          timeoutSeconds: 5
        lifecycle:
          preStop:
            exec:
              command:
              - sleep
              - '5'
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_web.conf
        - name: AWX_COMPONENT
          value: web
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: MY_POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: UWSGI_MOUNT_PATH
          value: /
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
        - name: awx-nginx-conf
          mountPath: /etc/nginx/nginx.conf
          subPath: nginx.conf
          readOnly: true
        - name: awx-uwsgi-config
          mountPath: /etc/tower/uwsgi.ini
          subPath: uwsgi.conf
          readOnly: true
        - name: awx-receptor-ca
          mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          subPath: tls.crt
          readOnly: true
        - name: awx-receptor-ca
          mountPath: /etc/receptor/tls/ca/mesh-CA.key
          subPath: tls.key
          readOnly: true
        - name: awx-receptor-work-signing
          mountPath: /etc/receptor/work_public_key.pem
          subPath: work-public-key.pem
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
          - key: settings
            path: settings.py
          - key: revision-4c74b52efb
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
      - name: awx-nginx-conf
        configMap:
          name: awx-awx-configmap
          items:
          - key: nginx_conf
            path: nginx.conf
          - key: revision-72a52bf0c1
            path: .revision
      - name: awx-uwsgi-config
        configMap:
          name: awx-awx-configmap
          items:
          - key: uwsgi_conf
            path: uwsgi.conf
          - key: revision-f9a3f1a2be
            path: .revision
