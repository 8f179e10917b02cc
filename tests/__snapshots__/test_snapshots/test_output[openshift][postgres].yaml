# Written by awx-gitops. Edit the stack, not this file.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-postgres-15
  namespace: awx
spec:
  replicas: 1
  serviceName: awx
  selector:
    matchLabels:
      app.kubernetes.io/name: postgres-15
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/component: database
      app.kubernetes.io/instance: postgres-15-awx
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/component: database
        awx-gitops/instance: awx
        app.kubernetes.io/name: postgres-15
        awx-gitops/role: database
        app.kubernetes.io/instance: postgres-15-awx
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
        fsGroupChangePolicy: OnRootMismatch
      containers:
      - name: postgres
        image: quay.io/sclorg/postgresql-15-c9s:latest
        imagePullPolicy: IfNotPresent
        command:
        - /bin/bash
        - /opt/awx-gitops/postgres-start.sh
        - sclorg
        ports:
        - name: postgres-15
          containerPort: 5432
        readinessProbe:
          exec:
            command:
            - pg_isready
            - --quiet
            - --host=127.0.0.1
            - --username=postgres
          periodSeconds: 3
          timeoutSeconds: 5
          failureThreshold: 10
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sh
              - -c
              - kill -INT 1
        env:
        - name: PGDATA
          value: /var/lib/pgsql/data/userdata
        resources:
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - name: postgres-15
          mountPath: /var/lib/pgsql/data
          subPath: data
        - name: awx-gitops-scripts
          mountPath: /opt/awx-gitops
          readOnly: true
        - name: awx-gitops-database
          mountPath: /etc/tower/secrets/database
          readOnly: true
        - name: awx-gitops-scripts
          mountPath: /opt/app-root/src/postgresql-start/set_passwords.sh
          subPath: postgres-password.sh
          readOnly: true
      volumes:
      - name: awx-gitops-scripts
        configMap:
          name: awx-programs
          items:
          - key: postgres-start.sh
            path: postgres-start.sh
          - key: postgres-password.sql
            path: postgres-password.sql
          - key: postgres-password.sh
            path: postgres-password.sh
          - key: revision-7b61b53304
            path: .revision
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
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: postgres-15
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 8Gi
      volumeMode: Filesystem
    status:
      phase: Pending
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-postgres-15
  namespace: awx
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  ports:
  - port: 5432
    protocol: TCP
  selector:
    app.kubernetes.io/name: postgres-15
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/component: database
    app.kubernetes.io/instance: postgres-15-awx
    app.kubernetes.io/part-of: awx
