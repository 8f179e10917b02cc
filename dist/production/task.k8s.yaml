# Written by awx-gitops. Edit the stack, not this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    secret.reloader.stakater.com/reload: awx-broadcast-websocket,awx-postgres-configuration,awx-receptor-ca,awx-receptor-work-signing,awx-secret-key
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-task
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-task
  namespace: awx
spec:
  replicas: 2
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
        awx-gitops/drain-seconds: '3600'
        awx-gitops/given-inputs: e9d77ba46b
    spec:
      serviceAccountName: awx
      automountServiceAccountToken: true
      imagePullSecrets:
      - name: registry
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: awx-task
            app.kubernetes.io/managed-by: awx-operator
            app.kubernetes.io/component: awx
      terminationGracePeriodSeconds: 3600
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 0
        seccompProfile:
          type: RuntimeDefault
      initContainers:
      - name: init-database
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.startup.gate
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"accept_new_secret_key": false, "copy": ["database", "secret-key", "websocket"], "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "hold_seconds": 3600, "secrets": {"database": {"created": false, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}, "receptor-ca": {"created": false, "keys": {"tls.crt": "tls.crt", "tls.key": "tls.key"}, "name": "awx-receptor-ca"}, "secret-key": {"created": false, "keys": {"secret_key": "secret_key"}, "name": "awx-secret-key"}, "websocket": {"created": false, "keys": {"secret": "secret"}, "name": "awx-broadcast-websocket"}, "work-signing": {"created": false, "keys": {"work-private-key.pem": "work-private-key.pem", "work-public-key.pem": "work-public-key.pem"}, "name": "awx-receptor-work-signing"}}}'
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: init-database-tmp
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
        - name: awx-redis-socket
          mountPath: /var/run/valkey
      - name: init-receptor
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.startup.receptor_identity
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"secrets": {"receptor-ca": {"created": false, "keys": {"tls.crt": "tls.crt", "tls.key": "tls.key"}, "name": "awx-receptor-ca"}}}'
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: init-receptor-tmp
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
      - name: init-passwd
        image: registry.example.com/mirror/ansible/awx-ee:24.6.1
        imagePullPolicy: IfNotPresent
        command:
        - cp
        - /etc/passwd
        - /var/run/passwd
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: init-passwd-tmp
        - name: awx-gitops-passwd
          mountPath: /var/run/passwd
      containers:
      - name: redis
        image: registry.example.com/mirror/library/redis:7
        imagePullPolicy: IfNotPresent
        args:
        - redis-server
        - /etc/redis.conf
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /var/lib/pre-stop/scripts/drain.sh
              - follow
        resources:
          requests: {cpu: 50m, memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: redis-tmp
        - name: awx-redis-config
          mountPath: /etc/redis.conf
          subPath: redis.conf
          readOnly: true
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: awx-redis-data
          mountPath: /data
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        - name: pre-stop-scripts
          mountPath: /var/lib/pre-stop/scripts
          readOnly: true
      - name: awx-task
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /usr/bin/launch_awx_task.sh
        startupProbe:
          exec:
            command:
            - /bin/sh
            - -c
            - cd /opt/awx-gitops && exec /var/lib/awx/venv/awx/bin/python -m runtime.startup.readiness
          periodSeconds: 5
          timeoutSeconds: 20
          failureThreshold: 1000000
        livenessProbe:
          exec:
            command:
            - /bin/sh
            - /var/lib/pre-stop/scripts/drain.sh
            - alive
          periodSeconds: 30
          timeoutSeconds: 20
        lifecycle:
          postStart:
            exec:
              command:
              - /bin/sh
              - /var/lib/pre-stop/scripts/drain.sh
              - rejoin
          preStop:
            exec:
              command:
              - /bin/sh
              - /var/lib/pre-stop/scripts/drain.sh
              - lead
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_task.conf
        - name: AWX_COMPONENT
          value: task
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        - name: MY_POD_IP
          valueFrom:
            fieldRef: {fieldPath: status.podIP}
        - name: MY_POD_UID
          valueFrom:
            fieldRef: {fieldPath: metadata.uid}
        - name: AWX_GITOPS_CONFIG
          value: '{"accept_new_secret_key": false, "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "seconds": 3600, "secrets": {"database": {"created": false, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}}}'
        resources:
          requests: {cpu: 500m, memory: 2Gi}
          limits:
            memory: 4Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: awx-task-tmp
        - name: awx-gitops-scratch
          mountPath: /var/run/supervisor
          subPath: awx-task-var-run-supervisor
        - name: awx-gitops-scratch
          mountPath: /var/lib/awx/rsyslog
          subPath: awx-task-var-lib-awx-rsyslog
        - name: awx-gitops-scratch
          mountPath: /var/lib/awx/job_status
          subPath: awx-task-var-lib-awx-job_status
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
        - name: awx-redis-socket
          mountPath: /var/run/valkey
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-gitops-checked-secrets
          mountPath: /usr/local/sbin/wait-for-migrations
          subPath: wait-for-migrations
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
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        - name: pre-stop-scripts
          mountPath: /var/lib/pre-stop/scripts
          readOnly: true
        - name: awx-gitops-drain
          mountPath: /opt/awx-gitops/runtime
          readOnly: true
      - name: awx-ee
        image: registry.example.com/mirror/ansible/awx-ee:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /bin/sh
        - -c
        - cd /etc/receptor && if [ ! -s receptor.conf ]; then sed "s/THIS_NODE/$HOSTNAME/" receptor-default.conf > receptor.conf; fi && cd - >/dev/null && exec receptor --config /etc/receptor/receptor.conf
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /var/lib/pre-stop/scripts/drain.sh
              - follow
        resources:
          requests: {cpu: 100m, memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: awx-ee-tmp
        - name: awx-gitops-scratch
          mountPath: /runner
          subPath: awx-ee-runner
        - name: awx-gitops-scratch
          mountPath: /home/runner
          subPath: awx-ee-home-runner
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
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        - name: pre-stop-scripts
          mountPath: /var/lib/pre-stop/scripts
          readOnly: true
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
        - name: awx-gitops-passwd
          mountPath: /etc/passwd
          subPath: passwd
      - name: awx-rsyslog
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /usr/bin/launch_awx_rsyslog.sh
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - /var/lib/pre-stop/scripts/drain.sh
              - follow
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: awx-rsyslog-tmp
        - name: awx-gitops-scratch
          mountPath: /var/run/supervisor
          subPath: awx-rsyslog-var-run-supervisor
        - name: awx-gitops-scratch
          mountPath: /var/lib/awx/rsyslog
          subPath: awx-rsyslog-var-lib-awx-rsyslog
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
        - name: awx-redis-socket
          mountPath: /var/run/valkey
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-gitops-checked-secrets
          mountPath: /usr/local/sbin/wait-for-migrations
          subPath: wait-for-migrations
        - name: pre-stop-data
          mountPath: /var/lib/pre-stop
        - name: pre-stop-scripts
          mountPath: /var/lib/pre-stop/scripts
          readOnly: true
      volumes:
      - name: awx-gitops-scratch
        emptyDir: {}
      - name: awx-gitops-gate
        projected:
          sources:
          - configMap:
              name: awx-program-common-clone-record-2fbdddaa4d
              items:
              - {key: common.clone_record.py, path: common/clone_record.py}
          - configMap:
              name: awx-program-common-database-17db4223bc
              items:
              - {key: common.database.py, path: common/database.py}
          - configMap:
              name: awx-program-common-environment-52fd5fdefb
              items:
              - {key: common.environment.py, path: common/environment.py}
          - configMap:
              name: awx-program-common-key-guard-7010789717
              items:
              - {key: common.key_guard.py, path: common/key_guard.py}
          - configMap:
              name: awx-program-common-mounted-secrets-2bd19a6beb
              items:
              - {key: common.mounted_secrets.py, path: common/mounted_secrets.py}
          - configMap:
              name: awx-program-common-schema-b44748fe71
              items:
              - {key: common.schema.py, path: common/schema.py}
          - configMap:
              name: awx-program-common-upgrade-guard-e946ce93c7
              items:
              - {key: common.upgrade_guard.py, path: common/upgrade_guard.py}
          - configMap:
              name: awx-program-common-waiting-c4195289d0
              items:
              - {key: common.waiting.py, path: common/waiting.py}
          - configMap:
              name: awx-program-startup-gate-f29402de05
              items:
              - {key: startup.gate.py, path: startup/gate.py}
          - configMap:
              name: awx-program-startup-task-nodes-f569c76420
              items:
              - {key: startup.task_nodes.py, path: startup/task_nodes.py}
          - configMap:
              name: awx-program-startup-upgrade-hold-d48b33dda1
              items:
              - {key: startup.upgrade_hold.py, path: startup/upgrade_hold.py}
      - name: awx-gitops-state
        emptyDir: {}
      - name: awx-gitops-database
        secret:
          secretName: awx-postgres-configuration
          items:
          - {key: host, path: host}
          - {key: port, path: port}
          - {key: database, path: database}
          - {key: username, path: username}
          - {key: password, path: password}
          - {key: sslmode, path: sslmode}
          - {key: target_session_attrs, path: target_session_attrs}
          optional: true
      - name: awx-secret-key
        secret:
          secretName: awx-secret-key
          items:
          - {key: secret_key, path: SECRET_KEY}
          optional: true
      - name: awx-gitops-websocket
        secret:
          secretName: awx-broadcast-websocket
          items:
          - {key: secret, path: secret}
          optional: true
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
          items:
          - {key: tls.crt, path: tls.crt}
          - {key: tls.key, path: tls.key}
          optional: true
      - name: awx-receptor-work-signing
        secret:
          secretName: awx-receptor-work-signing
          items:
          - {key: work-private-key.pem, path: work-private-key.pem}
          - {key: work-public-key.pem, path: work-public-key.pem}
          optional: true
      - name: awx-gitops-checked-secrets
        emptyDir:
          medium: Memory
      - name: awx-redis-socket
        emptyDir: {}
      - name: awx-gitops-receptor-identity
        projected:
          sources:
          - configMap:
              name: awx-program-common-environment-52fd5fdefb
              items:
              - {key: common.environment.py, path: common/environment.py}
          - configMap:
              name: awx-program-common-kube-24e20e661e
              items:
              - {key: common.kube.py, path: common/kube.py}
          - configMap:
              name: awx-program-common-mounted-secrets-2bd19a6beb
              items:
              - {key: common.mounted_secrets.py, path: common/mounted_secrets.py}
          - configMap:
              name: awx-program-common-secret-values-8db183ca8c
              items:
              - {key: common.secret_values.py, path: common/secret_values.py}
          - configMap:
              name: awx-program-common-waiting-c4195289d0
              items:
              - {key: common.waiting.py, path: common/waiting.py}
          - configMap:
              name: awx-program-startup-receptor-identity-544f4a79cc
              items:
              - {key: startup.receptor_identity.py, path: startup/receptor_identity.py}
      - name: awx-receptor-tls
        emptyDir: {}
      - name: awx-gitops-passwd
        emptyDir: {}
      - name: awx-redis-config
        configMap:
          name: awx-task-files-8e9aa4ce7f
          items:
          - {key: redis_conf, path: redis.conf}
      - name: awx-redis-data
        emptyDir: {}
      - name: pre-stop-data
        emptyDir: {}
      - name: pre-stop-scripts
        configMap:
          name: awx-program-config-drain-7216b62ff4
          items:
          - {key: config.drain.sh, path: drain.sh}
      - name: awx-settings
        configMap:
          name: awx-task-files-8e9aa4ce7f
          items:
          - {key: task_settings, path: settings.py}
      - name: awx-application-credentials
        configMap:
          name: awx-task-files-8e9aa4ce7f
          items:
          - {key: credentials.py, path: credentials.py}
          - {key: execution_environments.py, path: execution_environments.py}
          - {key: ldap.py, path: ldap.py}
      - name: rsyslog-socket
        emptyDir: {}
      - name: awx-receptor-config
        emptyDir: {}
      - name: receptor-socket
        emptyDir: {}
      - name: awx-projects
        emptyDir: {}
      - name: awx-gitops-drain
        projected:
          sources:
          - configMap:
              name: awx-program-common-database-17db4223bc
              items:
              - {key: common.database.py, path: common/database.py}
          - configMap:
              name: awx-program-common-environment-52fd5fdefb
              items:
              - {key: common.environment.py, path: common/environment.py}
          - configMap:
              name: awx-program-common-mounted-secrets-2bd19a6beb
              items:
              - {key: common.mounted_secrets.py, path: common/mounted_secrets.py}
          - configMap:
              name: awx-program-common-schema-b44748fe71
              items:
              - {key: common.schema.py, path: common/schema.py}
          - configMap:
              name: awx-program-common-waiting-c4195289d0
              items:
              - {key: common.waiting.py, path: common/waiting.py}
          - configMap:
              name: awx-program-startup-drain-9772ecaa7f
              items:
              - {key: startup.drain.py, path: startup/drain.py}
          - configMap:
              name: awx-program-startup-liveness-6c429e2cdd
              items:
              - {key: startup.liveness.py, path: startup/liveness.py}
          - configMap:
              name: awx-program-startup-readiness-59661feb6e
              items:
              - {key: startup.readiness.py, path: startup/readiness.py}
          - configMap:
              name: awx-program-startup-sidecars-ce50d204be
              items:
              - {key: startup.sidecars.py, path: startup/sidecars.py}
          - configMap:
              name: awx-program-startup-task-nodes-f569c76420
              items:
              - {key: startup.task_nodes.py, path: startup/task_nodes.py}
      - name: awx-default-receptor-config
        configMap:
          name: awx-task-files-8e9aa4ce7f
          items:
          - {key: receptor_conf, path: receptor.conf}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-task
  namespace: awx
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: awx-task
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/component: awx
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-job
  namespace: awx
spec:
  maxUnavailable: 0
  selector:
    matchLabels:
      awx-gitops/instance: awx
      awx-gitops/role: job
    matchExpressions:
    - key: awx-gitops/stack-namespace
      operator: DoesNotExist
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-task-files-8e9aa4ce7f
  namespace: awx
data:
  redis_conf: |
    port 0
    unixsocket /var/run/redis/redis.sock
    unixsocketperm 777
    save ""
  task_settings: |
    import contextlib
    import gc
    import glob
    import importlib
    import os
    import socket
    with contextlib.suppress(ImportError):
        import ldap
        from django_auth_ldap.config import *
    with contextlib.suppress(ImportError):
        from valkey.commands.core import ScriptCommands as _ScriptCommands

        def _eval_on_either(self, script, *arguments):
            return self.execute_command("EVAL", "local server = redis\n" + script, *arguments)
        _ScriptCommands.eval = _eval_on_either

    def _from_secret(path):
        with open(path, "rb") as file:
            return file.read().decode()

    def _default(name, value):
        globals()[name] = globals().get("DEFAULTS_SNAPSHOT", {})[name] = value
    with open("/etc/tower/secrets/secret-key/SECRET_KEY", "rb") as _file:
        SECRET_KEY = _file.read().strip()
    CLUSTER_HOST_ID = socket.gethostname()
    SYSTEM_UUID = os.environ.get("MY_POD_UID", "00000000-0000-0000-0000-000000000000")
    gc.set_threshold(5000)

    IS_K8S = True
    AWX_AUTO_DEPROVISION_INSTANCES = True
    ALLOWED_HOSTS = ['*']
    USE_X_FORWARDED_PORT = True
    INTERNAL_API_URL = 'http://127.0.0.1:8052'
    BROADCAST_WEBSOCKET_PORT = 8052
    BROADCAST_WEBSOCKET_PROTOCOL = 'http'
    STATIC_ROOT = '/var/lib/awx/public/static'
    PROJECTS_ROOT = '/var/lib/awx/projects'
    JOBOUTPUT_ROOT = '/var/lib/awx/job_status'
    EMAIL_SUBJECT_PREFIX = '[AWX] '
    AWX_RUNNER_KEEPALIVE_SECONDS = 30
    DISPATCHER_DB_DOWNTIME_TOLERANCE = 120
    RECEPTOR_LOG_LEVEL = 'info'
    SYSTEM_TASK_ABS_MEM = '4Gi'
    DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE = '{"metadata": {"labels": {"awx-gitops/instance": "awx", "awx-gitops/role": "job"}}, "spec": {"containers": [{"name": "worker", "resources": {"requests": {"cpu": "250m", "memory": "100Mi"}}, "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}], "imagePullSecrets": [{"name": "registry"}], "nodeSelector": {"example.com/pool": "automation"}, "securityContext": {"runAsGroup": 0, "runAsNonRoot": true, "runAsUser": 1000, "seccompProfile": {"type": "RuntimeDefault"}}}}'
    _default('TOWER_URL_BASE', 'https://awx.example.com')
    _default('LOG_AGGREGATOR_MAX_DISK_USAGE_PATH', '/var/lib/awx/rsyslog')
    _ignored = os.environ.get("AWX_GITOPS_CLONE_IGNORES", "").split()
    with contextlib.suppress(FileNotFoundError):
        _ignored += _from_secret("/etc/tower/secrets/clone-ignores").split()
    if _ignored:
        for _path in glob.glob(os.path.join(os.environ.get("AWX_SETTINGS_DIR", "/etc/tower/conf.d"), "*.py")):
            globals().setdefault("__included_files__", []).append(os.path.abspath(_path))
            with open(_path, "rb") as _file:
                exec(compile(_file.read(), _path, "exec"))
        for _name in _ignored:
            globals().pop(_name, None)
            with contextlib.suppress(KeyError):
                globals()[_name] = globals()["DEFAULTS_SNAPSHOT"][_name]
  credentials.py: |
    def _secret(role, key, default=None):
        try:
            with open(f"/etc/tower/secrets/{role}/{key}", "rb") as file:
                return file.read().decode()
        except FileNotFoundError:
            if default is None:
                raise
            return default

    def _database(key, default=None):
        return {'host': 'awx-postgres-15'}.get(key) or _secret("database", key, default).strip() or default
    DATABASES = {
        "default": {
            "ENGINE": "awx.main.db.profiled_pg",
            "ATOMIC_REQUESTS": True,
            "HOST": _database("host"),
            "PORT": _database("port"),
            "NAME": _database("database"),
            "USER": _database("username"),
            "PASSWORD": _secret("database", "password"),
            "OPTIONS": {"sslmode": _database("sslmode", "prefer")},
        }
    }
    LISTENER_DATABASES = {"default": {"OPTIONS": {'keepalives': 1, 'keepalives_count': 5, 'keepalives_idle': 5, 'keepalives_interval': 5}}}
    if DATABASES["default"]["OPTIONS"]["sslmode"].startswith("verify-"):
        DATABASES["default"]["OPTIONS"]["sslrootcert"] = '/etc/pki/tls/certs/ca-bundle.crt'
    if _database("target_session_attrs", ""):
        for _databases in (DATABASES, LISTENER_DATABASES):
            _databases["default"]["OPTIONS"]["target_session_attrs"] = _database("target_session_attrs")
    BROADCAST_WEBSOCKET_SECRET = _secret("websocket", "secret")
  execution_environments.py: |
    GLOBAL_JOB_EXECUTION_ENVIRONMENTS = [{'image': 'registry.example.com/mirror/ansible/awx-ee:latest', 'name': 'AWX EE (latest)'}, {'image': 'registry.example.com/mirror/ansible/awx-ee:24.6.1', 'name': 'AWX EE (24.6.1)'}]
    CONTROL_PLANE_EXECUTION_ENVIRONMENT = 'registry.example.com/mirror/ansible/awx-ee:24.6.1'
  ldap.py: |
    AUTH_LDAP_GLOBAL_OPTIONS = {}
  receptor_conf: |
    - node: {firewallrules: [{action: reject, tonode: "THIS_NODE", toservice: control}]}
    - log-level: info
    - local-only: null
    - control-service: {service: control, filename: /var/run/receptor/receptor.sock, permissions: "0660"}
    - tls-client:
        name: tlsclient
        rootcas: /etc/receptor/tls/ca/mesh-CA.crt
        cert: /etc/receptor/tls/receptor.crt
        key: /etc/receptor/tls/receptor.key
        mintls13: false
    - work-signing: {privatekey: /etc/receptor/work_private_key.pem, tokenexpiration: 1m}
    - work-command: {worktype: local, command: ansible-runner, params: worker, allowruntimeparams: true}
    - work-kubernetes: {worktype: kubernetes-incluster-auth, authmethod: incluster,
        allowruntimeauth: true, allowruntimeparams: true, allowruntimepod: true}
    - work-kubernetes: {worktype: kubernetes-runtime-auth, authmethod: runtime,
        allowruntimeauth: true, allowruntimeparams: true, allowruntimepod: true}
immutable: true
