#!/bin/bash
set -e
awx-python -c 'import awx.settings' # Its settings must load. Starting Django as well would only cost CPU.
touch /tmp/passwd /var/run/supervisor/supervisor.rsyslog.pid /var/run/awx-rsyslog/rsyslog.pid
: >/var/lib/awx/rsyslog/rsyslog.conf
exec sleep infinity
