#!/bin/bash
set -e
touch /tmp/passwd /var/run/supervisor/supervisor.task.pid
SKIP_PG_VERSION_CHECK=1 exec awx-manage run_dispatcher
