controller_inventories:
  - name: Servers
    organization: Platform
    description: "Line one\nline two"
    instance_groups: [pods, remote]
    prevent_instance_group_fallback: true
    variables:
      ntp: [a.example.com, b.example.com]
      mode: "0644"
      answer: "no"
      greeting: !unsafe "Hello {{ inventory_hostname }}"
  - {name: From Git, organization: Platform}
  - {name: Web only, organization: Platform, kind: smart, host_filter: name__icontains=web}
  - {name: Joined, organization: Platform, kind: constructed, input_inventories: [Servers, From Git]}
controller_inventory_sources:
  - name: Hosts file
    inventory: From Git
    source: scm
    source_project: Playbooks
    source_path: hosts.ini
    source_vars: {strict: true}
    overwrite: true
    update_cache_timeout: 60
    execution_environment: Shared tools
    notification_templates_error: [Chat]
  - name: "Auto-created source for: Joined"
    inventory: Joined
    source: constructed
    source_vars: {plugin: constructed, groups: {busy: "load > 1"}}
    limit: busy
controller_hosts:
  - {name: web1.example.com, inventory: Servers, variables: {ansible_host: 192.0.2.11}}
  - {name: web2.example.com, inventory: Servers, enabled: false, description: Being rebuilt}
  - {name: db1.example.com, inventory: Servers}
controller_groups:
  - {name: web, inventory: Servers, hosts: [web1.example.com, web2.example.com], variables: {port: 443}}
  - {name: db, inventory: Servers, hosts: [db1.example.com]}
  - {name: production, inventory: Servers, children: [web, db]}
