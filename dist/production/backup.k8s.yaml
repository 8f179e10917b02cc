# Written by awx-gitops. Edit the stack, not this file.
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-backup
  namespace: awx
spec:
  schedule: 0 2 * * *
  timeZone: Etc/UTC
  suspend: false
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels:
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/component: awx
        awx-gitops/instance: awx
        app.kubernetes.io/name: awx-backup
        awx-gitops/role: backup
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 43200
      template:
        metadata:
          labels:
            app.kubernetes.io/part-of: awx
            app.kubernetes.io/managed-by: awx-operator
            app.kubernetes.io/component: awx
            awx-gitops/instance: awx
            app.kubernetes.io/name: awx-backup
            awx-gitops/role: backup
        spec:
          serviceAccountName: awx-backup
          automountServiceAccountToken: true
          imagePullSecrets:
          - name: registry
          restartPolicy: Never
          terminationGracePeriodSeconds: 5
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            runAsGroup: 0
            seccompProfile:
              type: RuntimeDefault
          initContainers:
          - name: init-restic
            image: registry.example.com/mirror/restic/restic:0.18.1
            imagePullPolicy: IfNotPresent
            command:
            - cp
            - /usr/bin/restic
            - /var/run/awx-gitops-restic
            resources:
              requests: {cpu: 100m, memory: 128Mi}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
              readOnlyRootFilesystem: true
            volumeMounts:
            - name: awx-gitops-scratch
              mountPath: /tmp
              subPath: init-restic-tmp
            - name: awx-gitops-restic
              mountPath: /var/run/awx-gitops-restic
          containers:
          - name: backup
            image: registry.example.com/mirror/ansible/awx:24.6.1
            imagePullPolicy: IfNotPresent
            args:
            - /var/lib/awx/venv/awx/bin/python
            - -m
            - runtime.data.backup
            workingDir: /opt/awx-gitops
            terminationMessagePolicy: FallbackToLogsOnError
            env:
            - name: AWX_GITOPS_CONFIG
              value: '{"accept_new_secret_key": false, "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "in_use": [], "keep": {"daily": 0, "last": 7, "monthly": 0, "weekly": 4}, "labels": {"app.kubernetes.io/component": "awx", "app.kubernetes.io/managed-by": "awx-operator", "app.kubernetes.io/part-of": "awx", "awx-gitops/instance": "awx", "awx-gitops/retain": "true"}, "name": "awx", "partition_hours": 3, "projects": false, "reason": "schedule", "restore_record": null, "s3": {"pod_identity": false, "region": null, "repository": "s3:https://s3.example.com/awx-backups", "secret": "awx-backup-bucket"}, "saved": {"admin": "awx-admin-password", "database": "awx-postgres-configuration", "receptor-ca": "awx-receptor-ca", "secret-key": "awx-secret-key", "secret/registry": "registry", "websocket": "awx-broadcast-websocket", "work-signing": "awx-receptor-work-signing"}, "secrets": {"database": {"created": false, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}, "secret-key": {"created": false, "keys": {"secret_key": "secret_key"}, "name": "awx-secret-key"}}}'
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
              requests: {cpu: 100m, memory: 128Mi}
              limits:
                memory: 4Gi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
              readOnlyRootFilesystem: true
            volumeMounts:
            - name: awx-gitops-scratch
              mountPath: /tmp
              subPath: backup-tmp
            - name: awx-gitops-backup
              mountPath: /opt/awx-gitops/runtime
              readOnly: true
            - name: awx-gitops-state
              mountPath: /var/run/awx-gitops
            - name: awx-gitops-calls
              mountPath: /var/run/awx-gitops-calls
            - name: awx-gitops-restic
              mountPath: /var/run/awx-gitops-restic
          - name: postgres-tools
            image: registry.example.com/mirror/sclorg/postgresql-15-c9s:latest
            imagePullPolicy: IfNotPresent
            command:
            - /bin/bash
            - /opt/awx-gitops/postgres-tools.sh
            - once
            resources:
              requests: {cpu: 100m, memory: 128Mi}
              limits:
                memory: 4Gi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
              readOnlyRootFilesystem: true
            volumeMounts:
            - name: awx-gitops-scratch
              mountPath: /tmp
              subPath: postgres-tools-tmp
            - name: awx-gitops-calls
              mountPath: /var/run/awx-gitops-calls
            - name: awx-gitops-scripts
              mountPath: /opt/awx-gitops
              readOnly: true
          volumes:
          - name: awx-gitops-scratch
            emptyDir: {}
          - name: awx-gitops-restic
            emptyDir: {}
          - name: awx-gitops-backup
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
                  name: awx-programs
                  items:
                  - {key: common.claims.py, path: common/claims.py}
                  - {key: common.ledger.py, path: common/ledger.py}
                  - {key: common.processes.py, path: common/processes.py}
                  - {key: startup.setup_guards.py, path: startup/setup_guards.py}
                  - {key: revision-4bc2400aad, path: .revision}
              - configMap:
                  name: awx-programs-data
                  items:
                  - {key: data.archive.py, path: data/archive.py}
                  - {key: data.backup.py, path: data/backup.py}
                  - {key: data.backup_choice.py, path: data/backup_choice.py}
                  - {key: data.backup_writer.py, path: data/backup_writer.py}
                  - {key: data.dumps.py, path: data/dumps.py}
                  - {key: data.earlier_installs.py, path: data/earlier_installs.py}
                  - {key: data.expiry.py, path: data/expiry.py}
                  - {key: data.original_backups.py, path: data/original_backups.py}
                  - {key: data.pending_restore.py, path: data/pending_restore.py}
                  - {key: revision-ef0be47b8c, path: .revision1}
              - configMap:
                  name: awx-programs-data-stores
                  items:
                  - {key: data.stores.claim.py, path: data/stores/claim.py}
                  - {key: data.stores.encrypted_claim.py, path: data/stores/encrypted_claim.py}
                  - {key: data.stores.opening.py, path: data/stores/opening.py}
                  - {key: data.stores.restic.py, path: data/stores/restic.py}
                  - {key: revision-21c1eceba5, path: .revision2}
          - name: awx-gitops-state
            emptyDir: {}
          - name: awx-gitops-calls
            emptyDir:
              medium: Memory
          - name: awx-gitops-scripts
            configMap:
              name: awx-programs
              items:
              - {key: config.postgres-tools.sh, path: postgres-tools.sh}
              - {key: revision-eb0d09c491, path: .revision}
      completionMode: Indexed
      completions: 1
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-premigration
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
    awx-gitops/role: backup
  name: awx-premigration-ca84825d3e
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
        app.kubernetes.io/name: awx-premigration
        awx-gitops/role: backup
    spec:
      serviceAccountName: awx-backup
      automountServiceAccountToken: true
      imagePullSecrets:
      - name: registry
      restartPolicy: OnFailure
      terminationGracePeriodSeconds: 5
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 0
        seccompProfile:
          type: RuntimeDefault
      initContainers:
      - name: init-restic
        image: registry.example.com/mirror/restic/restic:0.18.1
        imagePullPolicy: IfNotPresent
        command:
        - cp
        - /usr/bin/restic
        - /var/run/awx-gitops-restic
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: init-restic-tmp
        - name: awx-gitops-restic
          mountPath: /var/run/awx-gitops-restic
      containers:
      - name: backup
        image: registry.example.com/mirror/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.data.backup
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"accept_new_secret_key": false, "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "in_use": [], "keep": {"daily": 0, "last": 7, "monthly": 0, "weekly": 4}, "labels": {"app.kubernetes.io/component": "awx", "app.kubernetes.io/managed-by": "awx-operator", "app.kubernetes.io/part-of": "awx", "awx-gitops/instance": "awx", "awx-gitops/retain": "true"}, "name": "awx", "partition_hours": 3, "projects": false, "reason": "migration", "restore_record": null, "s3": {"pod_identity": false, "region": null, "repository": "s3:https://s3.example.com/awx-backups", "secret": "awx-backup-bucket"}, "saved": {"admin": "awx-admin-password", "database": "awx-postgres-configuration", "receptor-ca": "awx-receptor-ca", "secret-key": "awx-secret-key", "secret/registry": "registry", "websocket": "awx-broadcast-websocket", "work-signing": "awx-receptor-work-signing"}, "secrets": {"database": {"created": false, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}, "secret-key": {"created": false, "keys": {"secret_key": "secret_key"}, "name": "awx-secret-key"}}}'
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
          requests: {cpu: 100m, memory: 128Mi}
          limits:
            memory: 4Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: backup-tmp
        - name: awx-gitops-backup
          mountPath: /opt/awx-gitops/runtime
          readOnly: true
        - name: awx-gitops-state
          mountPath: /var/run/awx-gitops
        - name: awx-gitops-calls
          mountPath: /var/run/awx-gitops-calls
        - name: awx-gitops-restic
          mountPath: /var/run/awx-gitops-restic
      - name: postgres-tools
        image: registry.example.com/mirror/sclorg/postgresql-15-c9s:latest
        imagePullPolicy: IfNotPresent
        command:
        - /bin/bash
        - /opt/awx-gitops/postgres-tools.sh
        - again
        resources:
          requests: {cpu: 100m, memory: 128Mi}
          limits:
            memory: 4Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: awx-gitops-scratch
          mountPath: /tmp
          subPath: postgres-tools-tmp
        - name: awx-gitops-calls
          mountPath: /var/run/awx-gitops-calls
        - name: awx-gitops-scripts
          mountPath: /opt/awx-gitops
          readOnly: true
      volumes:
      - name: awx-gitops-scratch
        emptyDir: {}
      - name: awx-gitops-restic
        emptyDir: {}
      - name: awx-gitops-backup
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
              name: awx-programs
              items:
              - {key: common.claims.py, path: common/claims.py}
              - {key: common.ledger.py, path: common/ledger.py}
              - {key: common.processes.py, path: common/processes.py}
              - {key: startup.setup_guards.py, path: startup/setup_guards.py}
              - {key: revision-4bc2400aad, path: .revision}
          - configMap:
              name: awx-programs-data
              items:
              - {key: data.archive.py, path: data/archive.py}
              - {key: data.backup.py, path: data/backup.py}
              - {key: data.backup_choice.py, path: data/backup_choice.py}
              - {key: data.backup_writer.py, path: data/backup_writer.py}
              - {key: data.dumps.py, path: data/dumps.py}
              - {key: data.earlier_installs.py, path: data/earlier_installs.py}
              - {key: data.expiry.py, path: data/expiry.py}
              - {key: data.original_backups.py, path: data/original_backups.py}
              - {key: data.pending_restore.py, path: data/pending_restore.py}
              - {key: revision-ef0be47b8c, path: .revision1}
          - configMap:
              name: awx-programs-data-stores
              items:
              - {key: data.stores.claim.py, path: data/stores/claim.py}
              - {key: data.stores.encrypted_claim.py, path: data/stores/encrypted_claim.py}
              - {key: data.stores.opening.py, path: data/stores/opening.py}
              - {key: data.stores.restic.py, path: data/stores/restic.py}
              - {key: revision-21c1eceba5, path: .revision2}
      - name: awx-gitops-state
        emptyDir: {}
      - name: awx-gitops-calls
        emptyDir:
          medium: Memory
      - name: awx-gitops-scripts
        configMap:
          name: awx-programs
          items:
          - {key: config.postgres-tools.sh, path: postgres-tools.sh}
          - {key: revision-eb0d09c491, path: .revision}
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
  name: awx-backup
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
  name: awx-backup
  namespace: awx
rules:
- apiGroups:
  - ''
  resources:
  - secrets
  resourceNames:
  - awx-admin-password
  - awx-backup-bucket
  - awx-broadcast-websocket
  - awx-postgres-configuration
  - awx-receptor-ca
  - awx-receptor-work-signing
  - awx-secret-key
  - registry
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-backup
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-backup
subjects:
- kind: ServiceAccount
  name: awx-backup
  namespace: awx
