# Written by awx-gitops. Edit the stack, not this file.
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-setup
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-setup-18def5d565
  namespace: awx
spec:
  backoffLimit: 1000000
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/component: awx
        awx-gitops/instance: awx
        app.kubernetes.io/name: awx-setup
        awx-gitops/role: maintenance
      annotations:
        awx-gitops/given-inputs: bc2b7675ff
    spec:
      serviceAccountName: awx-setup
      automountServiceAccountToken: true
      imagePullSecrets:
      - name: registry
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 0
        seccompProfile:
          type: RuntimeDefault
      initContainers:
      - name: await-secrets
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.common.await_secrets
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"accept_new_secret_key": false, "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "secrets": {"admin": {"created": false, "keys": {"password": "password"}, "name": "awx-admin-password"}, "database": {"created": false, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}, "secret-key": {"created": false, "keys": {"secret_key": "secret_key"}, "name": "awx-secret-key"}, "websocket": {"created": false, "keys": {"secret": "secret"}, "name": "awx-broadcast-websocket"}}}'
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
          subPath: await-secrets-tmp
        - name: awx-gitops-await-secrets
          mountPath: /opt/awx-gitops/runtime
          readOnly: true
        - name: awx-gitops-state
          mountPath: /var/run/awx-gitops
      containers:
      - name: migration-job
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.startup.setup
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"accept_new_secret_key": false, "admin": {"email": "test@example.com", "user": "admin"}, "backup_first": true, "claim": "postgres-15-awx-postgres-15-0", "container_groups": {}, "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "hold_seconds": 3600, "mesh": {}, "name": "awx", "preload": false, "provided": [], "secrets": {"admin": {"created": false, "keys": {"password": "password"}, "name": "awx-admin-password"}, "database": {"created": false, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}, "secret-key": {"created": false, "keys": {"secret_key": "secret_key"}, "name": "awx-secret-key"}, "websocket": {"created": false, "keys": {"secret": "secret"}, "name": "awx-broadcast-websocket"}}, "upgrade_from": null}'
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        - name: AWX_GITOPS_ROSTER
          value: awx-jobs
        - name: AWX_GITOPS_JOB
          valueFrom:
            fieldRef:
              fieldPath: metadata.labels['job-name']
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
          subPath: migration-job-tmp
        - name: awx-gitops-setup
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
        - name: awx-gitops-admin
          mountPath: /etc/tower/secrets/admin
          readOnly: true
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
      volumes:
      - name: awx-gitops-scratch
        emptyDir: {}
      - name: awx-gitops-await-secrets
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
              name: awx-program-common-waiting-c4195289d0
              items:
              - {key: common.waiting.py, path: common/waiting.py}
          - configMap:
              name: awx-programs
              items:
              - {key: common.await_secrets.py, path: common/await_secrets.py}
              - {key: revision-50209e84aa, path: .revision}
      - name: awx-gitops-state
        emptyDir: {}
      - name: awx-gitops-setup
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
              name: awx-program-common-kube-24e20e661e
              items:
              - {key: common.kube.py, path: common/kube.py}
          - configMap:
              name: awx-program-common-mounted-secrets-2bd19a6beb
              items:
              - {key: common.mounted_secrets.py, path: common/mounted_secrets.py}
          - configMap:
              name: awx-program-common-roster-41bd4639d1
              items:
              - {key: common.roster.py, path: common/roster.py}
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
              name: awx-program-startup-task-nodes-f569c76420
              items:
              - {key: startup.task_nodes.py, path: startup/task_nodes.py}
          - configMap:
              name: awx-program-startup-upgrade-hold-d48b33dda1
              items:
              - {key: startup.upgrade_hold.py, path: startup/upgrade_hold.py}
          - configMap:
              name: awx-programs
              items:
              - {key: common.claims.py, path: common/claims.py}
              - {key: common.ledger.py, path: common/ledger.py}
              - {key: common.role_names.py, path: common/role_names.py}
              - {key: startup.absent_nodes.py, path: startup/absent_nodes.py}
              - {key: startup.ascender.py, path: startup/ascender.py}
              - {key: startup.container_groups.py, path: startup/container_groups.py}
              - {key: startup.mesh_nodes.py, path: startup/mesh_nodes.py}
              - {key: startup.object_roles.py, path: startup/object_roles.py}
              - {key: startup.setup.py, path: startup/setup.py}
              - {key: startup.setup_guards.py, path: startup/setup_guards.py}
              - {key: revision-d380961ff9, path: .revision}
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
      - name: awx-gitops-admin
        secret:
          secretName: awx-admin-password
          items:
          - {key: password, path: password}
          optional: true
      - name: awx-settings
        configMap:
          name: awx-awx-configmap
          items:
          - {key: task_settings, path: settings.py}
          - {key: revision-79ca22f77a, path: .revision}
      - name: awx-application-credentials
        configMap:
          name: awx-awx-configmap
          items:
          - {key: credentials.py, path: credentials.py}
          - {key: execution_environments.py, path: execution_environments.py}
          - {key: revision-09a665498e, path: .revision}
      restartPolicy: OnFailure
  completionMode: Indexed
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-setup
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
  name: awx-setup
  namespace: awx
rules:
- apiGroups:
  - ''
  resources:
  - secrets
  resourceNames:
  - awx-admin-password
  - awx-broadcast-websocket
  - awx-postgres-configuration
  - awx-secret-key
  verbs:
  - get
- apiGroups:
  - ''
  resources:
  - configmaps
  resourceNames:
  - awx-jobs
  verbs:
  - get
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - list
- apiGroups:
  - ''
  resources:
  - persistentvolumeclaims
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-setup
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-setup
subjects:
- kind: ServiceAccount
  name: awx-setup
  namespace: awx
