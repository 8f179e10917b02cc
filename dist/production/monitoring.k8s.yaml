# Written by awx-gitops. Edit the stack, not this file.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx
  namespace: awx
spec:
  selector:
    matchLabels:
      awx-gitops/instance: awx
  endpoints:
  - port: http
    path: /api/v2/metrics/
    params:
      format:
      - txt
    interval: 60s
    basicAuth:
      username:
        name: awx-auditor
        key: username
      password:
        name: awx-auditor
        key: password
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx
  namespace: awx
spec:
  groups:
  - name: awx-awx
    rules:
    - alert: AwxSetupStuck
      expr: time() - kube_job_status_start_time{namespace="awx",job_name=~"awx-(setup|secrets)-[0-9a-f]+"} > 1800 unless kube_job_status_succeeded{namespace="awx",job_name=~"awx-(setup|secrets)-[0-9a-f]+"} > 0
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: A setup Job of awx/awx has not finished. Its log says what it waits for.
    - alert: AwxBackupStale
      expr: time() - (kube_cronjob_status_last_successful_time{namespace="awx",cronjob="awx-backup"} or kube_cronjob_created{namespace="awx",cronjob="awx-backup"}) > 93600
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: No backup of awx/awx has succeeded for 26 hours.
