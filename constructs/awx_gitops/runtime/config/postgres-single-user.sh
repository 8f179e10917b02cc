#!/bin/bash
# Stands first on the PATH as `postgres` while the official image's entrypoint prepares the data. That script has no
# hook for later starts, so this sets the password where it would start the server.
set -euo pipefail
PATH=${PATH#*:}
# With arguments, the entrypoint is only asking for a setting.
[ $# = 0 ] || exec postgres "$@"

# Single-user mode, unlike the server, insists on a name for its user id.
if ! id -un >/dev/null 2>&1; then
  echo "postgres:x:$(id -u):$(id -g)::$PGDATA:/bin/false" >/tmp/awx-gitops-passwd
  export LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=/tmp/awx-gitops-passwd NSS_WRAPPER_GROUP=/etc/group
fi
cat /opt/awx-gitops/postgres-{password,room}.sql | tr '\n' ' ' | postgres --single -c exit_on_error=on postgres >/dev/null
