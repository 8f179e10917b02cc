#!/bin/bash
# Writes where the real script and supervisord do, so that a missing volume or group fails here too.
set -e
touch /tmp/passwd /var/run/supervisor/supervisor.web.pid
nginx -g 'daemon off;' &
nginx=$!
/var/lib/awx/venv/awx/bin/uwsgi /etc/tower/uwsgi.ini &
uwsgi=$!
awx-python -m awx.websocket &
daphne=$!
# This uwsgi reloads on TERM.
trap 'kill $nginx $daphne; kill -INT $uwsgi' EXIT
wait -n
exit 1
