# Written by awx-gitops. Edit the stack, not this file.
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-tidy
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-tidy-aec3694e4f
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
        app.kubernetes.io/name: awx-tidy
        awx-gitops/role: maintenance
      annotations:
        awx-gitops/follows: Job/awx-secrets,Job/awx-setup,ConfigMap/awx-jobs
        awx-gitops/follows-revision: fa0863b44e
    spec:
      serviceAccountName: awx-tidy
      automountServiceAccountToken: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 0
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: tidy
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.startup.tidy
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"ours": "awx-gitops/instance=awx", "record_prefix": "awx-backed-up-", "records": [], "secrets": {}}'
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
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
        - name: awx-gitops-tidy
          mountPath: /opt/awx-gitops/runtime
          readOnly: true
        - name: awx-gitops-state
          mountPath: /var/run/awx-gitops
      volumes:
      - name: awx-gitops-tidy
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
              name: awx-program-common-roster-41bd4639d1
              items:
              - {key: common.roster.py, path: common/roster.py}
          - configMap:
              name: awx-program-common-waiting-c4195289d0
              items:
              - {key: common.waiting.py, path: common/waiting.py}
          - configMap:
              name: awx-programs
              items:
              - {key: startup.tidy.py, path: startup/tidy.py}
              - {key: revision-3ad8506f1f, path: .revision}
      - name: awx-gitops-state
        emptyDir: {}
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
  name: awx-tidy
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
  name: awx-tidy
  namespace: awx
rules:
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - list
  - delete
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - list
- apiGroups:
  - ''
  resources:
  - configmaps
  verbs:
  - list
  - patch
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
  name: awx-tidy
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: awx-tidy
subjects:
- kind: ServiceAccount
  name: awx-tidy
  namespace: awx
