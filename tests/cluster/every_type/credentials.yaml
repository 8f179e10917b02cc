controller_credential_types:
  - name: Service token
    description: For the ticket system
    kind: cloud
    inputs:
      fields:
        - {id: url, label: Address, type: string}
        - {id: token, label: Token, type: string, secret: true}
        - {id: verify, label: Verify, type: boolean}
      required: [token]
    injectors:
      env: {SERVICE_TOKEN: !unsafe "{{ token }}"}
      file:
        template: !unsafe "[service]\nurl = {{ url }}\n{% if verify %}verify = yes{% endif %}\n"
controller_credentials:
  - name: Servers
    organization: Platform
    credential_type: Machine
    inputs:
      username: automation
      ssh_key_data: {secretKeyRef: {name: every-type, key: ssh_key_data}}
      become_method: sudo
      become_password: ASK
  - name: Tickets
    organization: Platform
    credential_type: Service token
    inputs: {url: "https://tickets.example.com", verify: false, token: {secretKeyRef: {name: every-type, key: tickets}}}
  - name: Vault
    organization: Platform
    credential_type: HashiCorp Vault Secret Lookup
    inputs: {url: "https://vault.example.com", api_version: v2, token: {secretKeyRef: {name: every-type, key: vault}}}
  - {name: Looked up, organization: Platform, credential_type: Machine, inputs: {username: root}}
  - name: Registry
    organization: Platform
    credential_type: Container Registry
    inputs: {host: registry.example.com, username: pull, password: {secretKeyRef: {name: every-type, key: registry}}}
  - name: Cluster
    organization: Platform
    credential_type: OpenShift or Kubernetes API Bearer Token
    inputs: {host: "https://kubernetes.default.svc", bearer_token: {secretKeyRef: {name: every-type, key: cluster}}}
  - name: Private galaxy
    organization: Platform
    credential_type: Ansible Galaxy/Automation Hub API Token
    inputs: {url: "https://galaxy.example.com/"}
  - name: Mirror galaxy
    organization: Platform
    credential_type: Ansible Galaxy/Automation Hub API Token
    inputs: {url: "https://mirror.example.com/"}
  - name: Git
    organization: Platform
    credential_type: Source Control
    inputs: {username: git, password: {secretKeyRef: {name: every-type, key: git}}}
  - name: Statuses
    organization: Platform
    credential_type: GitHub Personal Access Token
    inputs: {token: {secretKeyRef: {name: every-type, key: statuses}}}
  - {name: Personal, user: deploy, credential_type: Machine, inputs: {username: deploy}}
controller_credential_input_sources:
  - target_credential: Looked up
    input_field_name: password
    source_credential: Vault
    description: Rotated daily
    metadata: {secret_path: /servers/root, secret_key: password}
controller_notifications:
  - name: Chat
    organization: Platform
    notification_type: slack
    notification_configuration:
      channels: ["#operations"]
      token: {secretKeyRef: {name: every-type, key: chat}}
    messages:
      error: {message: !unsafe "{{ job.name }} failed: {{ url }}"}
  - name: Mail
    organization: Platform
    notification_type: email
    notification_configuration:
      host: mail.example.com
      port: 587
      username: awx
      password: {secretKeyRef: {name: every-type, key: mail}}
      use_tls: true
      use_ssl: false
      sender: awx@example.com
      recipients: [operations@example.com]
  - name: Hook
    organization: Platform
    notification_type: webhook
    notification_configuration:
      url: https://hooks.example.com/awx
      http_method: POST
      disable_ssl_verification: false
      headers: {Authorization: {secretKeyRef: {name: every-type, key: hook}}}
