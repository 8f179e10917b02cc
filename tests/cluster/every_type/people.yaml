controller_organizations:
  - name: Platform
    description: Runs the servers
    max_hosts: 500
    default_environment: Platform tools
    galaxy_credentials: [Private galaxy, Mirror galaxy]
    instance_groups: [remote, pods]
    notification_templates_approvals: [Mail]
  - name: Research
controller_labels:
  - {name: nightly, organization: Platform}
  - {name: "2027", organization: Platform}
controller_user_accounts:
  - username: deploy
    email: deploy@example.com
    first_name: Deploy
    last_name: Robot
    password: {secretKeyRef: {name: every-type, key: deploy}}
  - username: metrics
    is_system_auditor: true
    password: {secretKeyRef: {name: every-type, key: metrics}}
  - username: rescue
    is_superuser: true
    password: {secretKeyRef: {name: every-type, key: rescue}}
controller_teams:
  - {name: operations, organization: Platform, description: On call}
  - {name: analysts, organization: Research}
controller_roles:
  - {user: deploy, organization: Platform, role: member}
  - {user: deploy, target_team: operations, role: member}
  - {user: metrics, organization: Research, role: auditor}
  - {team: operations, organization: Platform, role: inventory_admin}
  - {team: operations, job_templates: [Patch servers, Report], role: execute}
  - {team: operations, workflow: Release, role: approval}
  - {team: operations, credential: Servers, role: use}
  - {team: operations, project: Playbooks, role: update}
  - {team: operations, inventory: Servers, role: adhoc}
  - {team: analysts, instance_groups: [remote], role: use}
  - {users: [deploy, metrics], job_template: Report, role: read}
