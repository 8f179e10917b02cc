controller_settings:
  - {name: SESSION_COOKIE_AGE, value: 7200}
  - {name: CUSTOM_LOGIN_INFO, value: "Für Befugte: ask #platform"}
  - {name: AWX_TASK_ENV, value: {GIT_TRACE: "0"}}
  - {name: AUTH_LDAP_GROUP_TYPE, value: NestedMemberDNGroupType}
  - {name: LOG_AGGREGATOR_LOGGERS, value: [awx, job_events]}
  - {name: LOG_AGGREGATOR_PASSWORD, value: {secretKeyRef: {name: every-type, key: logging}}}
controller_instances:
  - {hostname: hop.example.com, node_type: hop, listener_port: 27199}
  - hostname: worker.example.com
    capacity_adjustment: 0.5
    managed_by_policy: false
    peers: [hop.example.com]
controller_instance_groups:
  - {name: remote, instances: [worker.example.com], max_forks: 50}
  - name: pods
    is_container_group: true
    max_concurrent_jobs: 4
    credential: Cluster
    pod_spec_override: |-
      apiVersion: v1
      kind: Pod
      metadata:
        namespace: jobs
controller_execution_environments:
  - {name: Shared tools, image: registry.example.com/ee/shared:1}
  - name: Platform tools
    organization: Platform
    description: With the cloud collections
    image: registry.example.com/ee/platform:2.1
    credential: Registry
    pull: missing
controller_applications:
  - name: Portal
    organization: Platform
    authorization_grant_type: authorization-code
    client_type: confidential
    redirect_uris: [https://portal.example.com/back, https://portal.example.com/other]
    skip_authorization: true
