#!/bin/sh
# preStop hook of a task pod. Usage: drain.sh lead|follow
# The task container leads: it waits for AWX's jobs. The others follow, since those jobs need them too.
heartbeat=/var/lib/pre-stop/draining

if [ "$1" = lead ]; then
  PYTHONUNBUFFERED=1 awx-manage disable_instance --wait --retry=inf >/proc/1/fd/1 2>&1 &
  drain=$!
  while kill -0 "$drain" 2>/dev/null; do
    touch "$heartbeat"
    sleep 2
  done
  rm -f "$heartbeat"
  wait "$drain"
else
  sleep 5
  # A heartbeat older than a minute means that the leader has died.
  while [ -n "$(find "$heartbeat" -mmin -1 2>/dev/null)" ]; do
    sleep 2
  done
fi
