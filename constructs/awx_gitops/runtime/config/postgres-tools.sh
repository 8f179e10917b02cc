#!/bin/bash
# Runs PostgreSQL's client programs for the program in the next container; processes.py is the other end.
# Usage: postgres-tools.sh once|again, which says whether that program is restarted when it fails.
calls=/var/run/awx-gitops-calls
# The programs would otherwise wake the other end of a pipe for every 4 kB. An image with BusyBox has no stdbuf.
buffered=(stdbuf -i256K -o256K)
command -v stdbuf >/dev/null || buffered=()

run() {
  local arguments variable
  exec 3>"$1/status"
  mapfile -d '' -t arguments <"$1/arguments"
  while IFS= read -r -d '' variable; do export "${variable?}"; done <"$1/environment"
  "${buffered[@]}" "${arguments[@]}" 2>"$1/errors" >"$1/out" <"$1/in" 3>&-
  echo $? >&3
}

trap 'exit 1' TERM
mkfifo "$calls/requests" 2>/dev/null
until [ -e "$calls/done" ]; do
  # The pipe ends when the program does, however that happens.
  while read -r call; do run "$calls/$call" & done <"$calls/requests"
  [ -e "$calls/done" ] || [ "$1" = again ] || exit 1
done
