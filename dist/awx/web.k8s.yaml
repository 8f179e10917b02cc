# Written by awx-gitops. Edit the stack, not this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-web
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-web
  namespace: awx
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: awx-web
      app.kubernetes.io/managed-by: awx-operator
      app.kubernetes.io/component: awx
  progressDeadlineSeconds: 1800
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/component: awx
        awx-gitops/instance: awx
        app.kubernetes.io/name: awx-web
        awx-gitops/role: web
        app.kubernetes.io/version: '24.6.1'
      annotations:
        kubectl.kubernetes.io/default-container: awx-web
    spec:
      serviceAccountName: awx
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 0
        seccompProfile:
          type: RuntimeDefault
      initContainers:
      - name: init-database
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /var/lib/awx/venv/awx/bin/python
        - -m
        - runtime.startup.gate
        workingDir: /opt/awx-gitops
        terminationMessagePolicy: FallbackToLogsOnError
        env:
        - name: AWX_GITOPS_CONFIG
          value: '{"accept_new_secret_key": false, "copy": ["database", "secret-key", "websocket"], "database": {"managed": true, "overrides": {"host": "awx-postgres-15"}, "root_certificate": "/etc/pki/tls/certs/ca-bundle.crt"}, "hold_seconds": 0, "secrets": {"database": {"created": true, "keys": {"database": "database", "host": "host", "password": "password", "port": "port", "username": "username"}, "name": "awx-postgres-configuration"}, "receptor-ca": {"created": true, "keys": {"tls.crt": "tls.crt", "tls.key": "tls.key"}, "name": "awx-receptor-ca"}, "secret-key": {"created": true, "keys": {"secret_key": "secret_key"}, "name": "awx-secret-key"}, "websocket": {"created": true, "keys": {"secret": "secret"}, "name": "awx-broadcast-websocket"}, "work-signing": {"created": true, "keys": {"work-private-key.pem": "work-private-key.pem", "work-public-key.pem": "work-public-key.pem"}, "name": "awx-receptor-work-signing"}}}'
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
        - name: awx-gitops-gate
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
        - name: awx-receptor-ca
          mountPath: /etc/tower/secrets/receptor-ca
          readOnly: true
        - name: awx-receptor-work-signing
          mountPath: /etc/tower/secrets/work-signing
          readOnly: true
        - name: awx-gitops-checked-secrets
          mountPath: /var/run/checked-secrets
        - name: awx-redis-socket
          mountPath: /var/run/valkey
      containers:
      - name: redis
        image: docker.io/redis:7
        imagePullPolicy: IfNotPresent
        args:
        - redis-server
        - /etc/redis.conf
        lifecycle:
          preStop:
            exec:
              command:
              - sleep
              - '5'
        resources:
          requests: {cpu: 50m, memory: 64Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
        - name: awx-redis-config
          mountPath: /etc/redis.conf
          subPath: redis.conf
          readOnly: true
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: awx-redis-data
          mountPath: /data
      - name: awx-web
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /usr/bin/launch_awx_web.sh
        ports:
        - containerPort: 8052
        readinessProbe:
          httpGet:
            path: /api/v2/ping/
            port: 8052
            scheme: HTTP
          periodSeconds: 5
          timeoutSeconds: 5
        lifecycle:
          preStop:
            exec:
              command:
              - sleep
              - '5'
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_web.conf
        - name: AWX_COMPONENT
          value: web
        - name: MY_POD_NAMESPACE
          valueFrom:
            fieldRef: {fieldPath: metadata.namespace}
        - name: MY_POD_IP
          valueFrom:
            fieldRef: {fieldPath: status.podIP}
        - name: UWSGI_MOUNT_PATH
          value: /
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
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
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/ldap.py
          subPath: ldap.py
          readOnly: true
        - name: awx-gitops-checked-secrets
          mountPath: /etc/tower/secrets
        - name: awx-secret-key
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
          readOnly: true
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: awx-redis-socket
          mountPath: /var/run/valkey
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-nginx-conf
          mountPath: /etc/nginx/nginx.conf
          subPath: nginx.conf
          readOnly: true
        - name: awx-uwsgi-config
          mountPath: /etc/tower/uwsgi.ini
          subPath: uwsgi.conf
          readOnly: true
        - name: awx-receptor-ca
          mountPath: /etc/receptor/tls/ca/mesh-CA.crt
          subPath: tls.crt
          readOnly: true
        - name: awx-receptor-ca
          mountPath: /etc/receptor/tls/ca/mesh-CA.key
          subPath: tls.key
          readOnly: true
        - name: awx-receptor-work-signing
          mountPath: /etc/receptor/work_public_key.pem
          subPath: work-public-key.pem
          readOnly: true
      - name: awx-rsyslog
        image: quay.io/ansible/awx:24.6.1
        imagePullPolicy: IfNotPresent
        args:
        - /usr/bin/launch_awx_rsyslog.sh
        env:
        - name: SUPERVISOR_CONFIG_PATH
          value: /etc/supervisord_rsyslog.conf
        resources:
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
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
        - name: awx-application-credentials
          mountPath: /etc/tower/conf.d/ldap.py
          subPath: ldap.py
          readOnly: true
        - name: awx-gitops-checked-secrets
          mountPath: /etc/tower/secrets
        - name: awx-secret-key
          mountPath: /etc/tower/SECRET_KEY
          subPath: SECRET_KEY
          readOnly: true
        - name: awx-redis-socket
          mountPath: /var/run/redis
        - name: awx-redis-socket
          mountPath: /var/run/valkey
        - name: rsyslog-socket
          mountPath: /var/run/awx-rsyslog
        - name: awx-gitops-checked-secrets
          mountPath: /usr/local/sbin/wait-for-migrations
          subPath: wait-for-migrations
      volumes:
      - name: awx-gitops-gate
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
              name: awx-program-common-mounted-secrets-2bd19a6beb
              items:
              - {key: common.mounted_secrets.py, path: common/mounted_secrets.py}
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
              name: awx-program-startup-gate-f29402de05
              items:
              - {key: startup.gate.py, path: startup/gate.py}
          - configMap:
              name: awx-program-startup-task-nodes-f569c76420
              items:
              - {key: startup.task_nodes.py, path: startup/task_nodes.py}
          - configMap:
              name: awx-program-startup-upgrade-hold-d48b33dda1
              items:
              - {key: startup.upgrade_hold.py, path: startup/upgrade_hold.py}
      - name: awx-gitops-state
        emptyDir: {}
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
      - name: awx-receptor-ca
        secret:
          secretName: awx-receptor-ca
          items:
          - {key: tls.crt, path: tls.crt}
          - {key: tls.key, path: tls.key}
          optional: true
      - name: awx-receptor-work-signing
        secret:
          secretName: awx-receptor-work-signing
          items:
          - {key: work-private-key.pem, path: work-private-key.pem}
          - {key: work-public-key.pem, path: work-public-key.pem}
          optional: true
      - name: awx-gitops-checked-secrets
        emptyDir:
          medium: Memory
      - name: awx-redis-socket
        emptyDir: {}
      - name: awx-redis-config
        configMap:
          name: awx-web-files-60123dd961
          items:
          - {key: redis_conf, path: redis.conf}
      - name: awx-redis-data
        emptyDir: {}
      - name: awx-settings
        configMap:
          name: awx-web-files-60123dd961
          items:
          - {key: settings, path: settings.py}
      - name: awx-application-credentials
        configMap:
          name: awx-web-files-60123dd961
          items:
          - {key: credentials.py, path: credentials.py}
          - {key: execution_environments.py, path: execution_environments.py}
          - {key: ldap.py, path: ldap.py}
      - name: rsyslog-socket
        emptyDir: {}
      - name: awx-nginx-conf
        configMap:
          name: awx-web-files-60123dd961
          items:
          - {key: nginx_conf, path: nginx.conf}
      - name: awx-uwsgi-config
        configMap:
          name: awx-web-files-60123dd961
          items:
          - {key: uwsgi_conf, path: uwsgi.conf}
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/frozen: 'true'
    awx-gitops/instance: awx
  name: awx-web-files-60123dd961
  namespace: awx
data:
  redis_conf: |
    port 0
    unixsocket /var/run/redis/redis.sock
    unixsocketperm 777
    save ""
  settings: |
    import contextlib
    import gc
    import glob
    import importlib
    import os
    import socket
    with contextlib.suppress(ImportError):
        import ldap
        from django_auth_ldap.config import *
    with contextlib.suppress(ImportError):
        from valkey.commands.core import ScriptCommands as _ScriptCommands

        def _eval_on_either(self, script, *arguments):
            return self.execute_command("EVAL", "local server = redis\n" + script, *arguments)
        _ScriptCommands.eval = _eval_on_either

    def _from_secret(path):
        with open(path, "rb") as file:
            return file.read().decode()

    def _default(name, value):
        globals()[name] = globals().get("DEFAULTS_SNAPSHOT", {})[name] = value
    with open("/etc/tower/secrets/secret-key/SECRET_KEY", "rb") as _file:
        SECRET_KEY = _file.read().strip()
    CLUSTER_HOST_ID = socket.gethostname()
    SYSTEM_UUID = os.environ.get("MY_POD_UID", "00000000-0000-0000-0000-000000000000")
    gc.set_threshold(5000)

    IS_K8S = True
    AWX_AUTO_DEPROVISION_INSTANCES = True
    ALLOWED_HOSTS = ['*']
    USE_X_FORWARDED_PORT = True
    INTERNAL_API_URL = 'http://127.0.0.1:8052'
    BROADCAST_WEBSOCKET_PORT = 8052
    BROADCAST_WEBSOCKET_PROTOCOL = 'http'
    STATIC_ROOT = '/var/lib/awx/public/static'
    PROJECTS_ROOT = '/var/lib/awx/projects'
    JOBOUTPUT_ROOT = '/var/lib/awx/job_status'
    EMAIL_SUBJECT_PREFIX = '[AWX] '
    AWX_RUNNER_KEEPALIVE_SECONDS = 30
    DISPATCHER_DB_DOWNTIME_TOLERANCE = 120
    RECEPTOR_LOG_LEVEL = 'info'
    STATIC_URL = '/static/'
    CSRF_COOKIE_SECURE = False
    SESSION_COOKIE_SECURE = False
    _ignored = os.environ.get("AWX_GITOPS_CLONE_IGNORES", "").split()
    with contextlib.suppress(FileNotFoundError):
        _ignored += _from_secret("/etc/tower/secrets/clone-ignores").split()
    if _ignored:
        for _path in glob.glob(os.path.join(os.environ.get("AWX_SETTINGS_DIR", "/etc/tower/conf.d"), "*.py")):
            globals().setdefault("__included_files__", []).append(os.path.abspath(_path))
            with open(_path, "rb") as _file:
                exec(compile(_file.read(), _path, "exec"))
        for _name in _ignored:
            globals().pop(_name, None)
            with contextlib.suppress(KeyError):
                globals()[_name] = globals()["DEFAULTS_SNAPSHOT"][_name]
  credentials.py: |
    def _secret(role, key, default=None):
        try:
            with open(f"/etc/tower/secrets/{role}/{key}", "rb") as file:
                return file.read().decode()
        except FileNotFoundError:
            if default is None:
                raise
            return default

    def _database(key, default=None):
        return {'host': 'awx-postgres-15'}.get(key) or _secret("database", key, default).strip() or default
    DATABASES = {
        "default": {
            "ENGINE": "awx.main.db.profiled_pg",
            "ATOMIC_REQUESTS": True,
            "HOST": _database("host"),
            "PORT": _database("port"),
            "NAME": _database("database"),
            "USER": _database("username"),
            "PASSWORD": _secret("database", "password"),
            "OPTIONS": {"sslmode": _database("sslmode", "prefer")},
        }
    }
    LISTENER_DATABASES = {"default": {"OPTIONS": {'keepalives': 1, 'keepalives_count': 5, 'keepalives_idle': 5, 'keepalives_interval': 5}}}
    if DATABASES["default"]["OPTIONS"]["sslmode"].startswith("verify-"):
        DATABASES["default"]["OPTIONS"]["sslrootcert"] = '/etc/pki/tls/certs/ca-bundle.crt'
    if _database("target_session_attrs", ""):
        for _databases in (DATABASES, LISTENER_DATABASES):
            _databases["default"]["OPTIONS"]["target_session_attrs"] = _database("target_session_attrs")
    BROADCAST_WEBSOCKET_SECRET = _secret("websocket", "secret")
  execution_environments.py: |
    GLOBAL_JOB_EXECUTION_ENVIRONMENTS = [{'image': 'quay.io/ansible/awx-ee:latest', 'name': 'AWX EE (latest)'}, {'image': 'quay.io/ansible/awx-ee:24.6.1', 'name': 'AWX EE (24.6.1)'}]
    CONTROL_PLANE_EXECUTION_ENVIRONMENT = 'quay.io/ansible/awx-ee:24.6.1'
  ldap.py: |
    AUTH_LDAP_GLOBAL_OPTIONS = {}
  nginx_conf: |
    worker_processes 1;
    worker_cpu_affinity auto;
    pid /tmp/nginx.pid;
    error_log stderr;
    events {
        worker_connections 1024;
    }
    http {
        types {
            text/html html;
            text/css css;
            text/plain txt;
            application/javascript js mjs;
            application/json json map;
            application/wasm wasm;
            image/svg+xml svg;
            image/png png;
            image/jpeg jpg jpeg;
            image/gif gif;
            image/webp webp;
            image/x-icon ico;
            font/woff woff;
            font/woff2 woff2;
        }
        default_type application/octet-stream;
        log_format forwarded '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent '
                             '"$http_referer" "$http_user_agent" "$http_x_forwarded_for"';
        access_log /dev/stdout forwarded;
        server_tokens off;
        sendfile on;
        absolute_redirect off;
        client_max_body_size 5m;
        large_client_header_buffers 4 32k;
        uwsgi_buffer_size 32k;
        uwsgi_buffers 8 32k;
        client_body_temp_path /tmp/nginx-body;
        proxy_temp_path /tmp/nginx-proxy;
        uwsgi_temp_path /tmp/nginx-uwsgi;
        fastcgi_temp_path /tmp/nginx-fastcgi;
        scgi_temp_path /tmp/nginx-scgi;
        map $http_x_forwarded_proto $public_scheme {
            default $scheme;
            ~^https https;
        }
        map $http_upgrade $connection_header {
            default upgrade;
            "" close;
        }
        server {
            listen 8052 default_server;
            listen [::]:8052 default_server;
            add_header Strict-Transport-Security max-age=15768000;
            add_header X-Frame-Options DENY;
            add_header X-Content-Type-Options nosniff;
            set $ui_request "$request_method $uri";
            if (!-f /var/lib/awx/public/static/awx/index_awx.html) {
                set $ui_request "";
            }
            if (-d /var/lib/awx/public/static/js) {
                set $ui_request "";
            }
            uwsgi_read_timeout 120s;
            uwsgi_intercept_errors on;
            uwsgi_param REQUEST_METHOD $request_method;
            uwsgi_param REQUEST_URI $request_uri;
            uwsgi_param PATH_INFO $document_uri;
            uwsgi_param QUERY_STRING $query_string;
            uwsgi_param CONTENT_TYPE $content_type;
            uwsgi_param CONTENT_LENGTH $content_length;
            uwsgi_param SERVER_PROTOCOL $server_protocol;
            uwsgi_param SERVER_NAME $server_name;
            uwsgi_param SERVER_PORT $server_port;
            uwsgi_param REMOTE_ADDR $remote_addr;
            uwsgi_param REMOTE_PORT $remote_port;
            uwsgi_param UWSGI_SCHEME $public_scheme;
            uwsgi_param HTTP_X_FORWARDED_PORT 443;
            proxy_http_version 1.1;
            proxy_buffering off;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_set_header X-Forwarded-Proto $public_scheme;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $connection_header;
            location = /nginx_status {
                allow 127.0.0.1;
                deny all;
                access_log off;
                stub_status;
            }
            location /static/ {
                alias /var/lib/awx/public/static/;
            }
            location /locales/ {
                alias /var/lib/awx/public/static/awx/locales/;
            }
            location = /favicon.ico {
                alias /var/lib/awx/public/static/media/favicon.ico;
            }
            location /websocket/ {
                proxy_pass http://127.0.0.1:8051/websocket/;
            }

            location /api/websocket/ {
                proxy_pass http://127.0.0.1:8051/api/websocket/;
            }
            location = /api/v2/ping/ {
                uwsgi_pass 127.0.0.1:8050;
                error_page 301 302 = @not_ready;
            }
            location @not_ready {
                return 503;
            }
            location @newer_ui {
                root /var/lib/awx/public/static/awx;
                rewrite ^(?:/assets)?(/[^/]+\.svg)$ $1 break;
                rewrite ^ /index_awx.html break;
                expires -1;
            }
            location / {
                uwsgi_pass 127.0.0.1:8050;
                if ($ui_request ~ "^(GET|HEAD) /(?!api/)") {
                    error_page 404 = @newer_ui;
                }
                include /etc/nginx/conf.d/*.conf;
                add_header Strict-Transport-Security max-age=15768000;
                add_header X-Frame-Options DENY;
                add_header X-Content-Type-Options nosniff;
                add_header Cache-Control "no-cache, no-store, must-revalidate";
            }
        }
    }
  uwsgi_conf: |
    [uwsgi]
    mount = /=awx.wsgi:application
    manage-script-name = true
    socket = 127.0.0.1:8050
    listen = 128
    buffer-size = 32768
    master = true
    master-fifo = /tmp/uwsgi-fifo
    processes = 5
    max-requests = 1000
    lazy-apps = true
    no-orphans = true
    vacuum = true
immutable: true
