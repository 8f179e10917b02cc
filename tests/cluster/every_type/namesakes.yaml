# Objects that only their organization, their inventory or their type tells apart.
controller_teams:
  - {name: admins, organization: Platform}
  - {name: admins, organization: Research}
controller_credentials:
  - {name: Lab, organization: Platform, credential_type: Machine, inputs: {username: platform}}
  - {name: Lab, organization: Platform, credential_type: Network, inputs: {username: network}}
  - {name: Lab, user: deploy, credential_type: Machine, inputs: {username: personal}}
controller_projects:
  - {name: Lab, organization: Research, scm_type: git, scm_url: "git://127.0.0.1:19418/playbooks"}
controller_inventories:
  - {name: Lab, organization: Platform}
  - {name: Lab, organization: Research}
controller_hosts:
  - {name: bench, inventory: Lab, organization: Platform}
  - name: bench
    inventory: Lab
    organization: Research
    variables: {ansible_password: {secretKeyRef: {name: every-type, key: bench}}}
controller_groups:
  - {name: benches, inventory: Lab, organization: Research, hosts: [bench]}
controller_templates:
  - name: Lab
    project: Lab
    playbook: patch.yml
    inventory: {name: Lab, organization: Platform}
    credentials:
      - {name: Lab, organization: "", credential_type: Machine}
      - {name: Lab, organization: Platform, credential_type: Network}
controller_workflows:
  - {name: Lab, organization: Research, limit: bench}
  - {name: Lab, organization: "", description: In no organization}
controller_schedules:
  - name: Weekly
    unified_job_template: {name: Lab, type: job_template}
    rrule: "DTSTART:20370101T000000Z RRULE:FREQ=WEEKLY;INTERVAL=1"
  - name: Weekly
    unified_job_template: {name: Lab, type: project}
    rrule: "DTSTART:20370102T000000Z RRULE:FREQ=WEEKLY;INTERVAL=1"
  - name: Cleanup Job Schedule
    unified_job_template: Cleanup Job Details
    extra_data: {days: "30"}
controller_roles:
  - {team: {name: admins, organization: Research}, inventory: {name: Lab, organization: Research}, role: admin}
  - {user: deploy, target_team: {name: admins, organization: Platform}, role: admin}
