# shellcheck shell=bash
# Sourced by sclorg's start script, while the server listens only on its socket.
psql --quiet --set ON_ERROR_STOP=1 --file /opt/awx-gitops/postgres-password.sql --file /opt/awx-gitops/postgres-room.sql
rm -f /var/lib/pgsql/data/.unfinished-initdb
