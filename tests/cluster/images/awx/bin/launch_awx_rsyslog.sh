#!/bin/bash
set -e
wait-for-migrations
touch /tmp/passwd /var/run/supervisor/supervisor.rsyslog.pid /var/run/awx-rsyslog/rsyslog.pid
: >/var/lib/awx/rsyslog/rsyslog.conf
exec sleep infinity
