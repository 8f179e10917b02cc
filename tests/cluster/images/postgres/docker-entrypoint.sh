#!/bin/bash
# Stand-in for the official postgres image's entrypoint. Like it, this sets up an empty directory only.
set -euo pipefail
shopt -s nullglob

# Under its second name it ends once the database exists.
finish() {
  [[ $0 != *docker-ensure-initdb.sh ]] || exit 0
  exec "$@"
}

[[ ${1:--} == -* ]] && set -- postgres "$@"
[[ $1 == postgres ]] || exec "$@"

mkdir -p "$PGDATA"
chmod 700 "$PGDATA" || true
if ((EUID == 0)); then
  chown -R postgres "$PGDATA"
  exec setpriv --reuid postgres --regid postgres --init-groups "$0" "$@"
fi
[[ -s $PGDATA/PG_VERSION ]] && finish "$@"

for name in POSTGRES_{USER,PASSWORD,DB,INITDB_ARGS}; do
  file=${name}_FILE
  [[ -z ${!file:-} ]] || export "$name=$(<"${!file}")"
done
: "${POSTGRES_USER:=postgres}" "${POSTGRES_DB:=$POSTGRES_USER}" "${POSTGRES_HOST_AUTH_METHOD:=scram-sha-256}"
[[ $POSTGRES_HOST_AUTH_METHOD == trust ]] || : "${POSTGRES_PASSWORD:?is needed to set up a new database}"

(
  if ! id -un &>/dev/null; then
    export NSS_WRAPPER_PASSWD=/tmp/passwd NSS_WRAPPER_GROUP=/etc/group
    echo "postgres:x:$EUID:$(id -g)::$PGDATA:/bin/false" >/tmp/passwd
    export LD_PRELOAD=libnss_wrapper.so
  fi
  # shellcheck disable=SC2086
  initdb --no-sync --username "$POSTGRES_USER" --pwfile <(echo "${POSTGRES_PASSWORD:-}") ${POSTGRES_INITDB_ARGS:-}
)
printf '%s\n' "listen_addresses = '*'" "fsync = off" >>"$PGDATA/postgresql.conf"
echo "host all all all $POSTGRES_HOST_AUTH_METHOD" >>"$PGDATA/pg_hba.conf"

# The server's arguments reach this first, private start as well.
pg_ctl start --wait --options "$(printf '%q ' "${@:2}" -h '')"
[[ $POSTGRES_DB == postgres ]] || createdb --username "$POSTGRES_USER" "$POSTGRES_DB"
for file in /docker-entrypoint-initdb.d/*; do
  # shellcheck disable=SC1090
  case $file in
    *.sh) . "$file" ;;
    *.sql) psql -v ON_ERROR_STOP=1 --username "$POSTGRES_USER" --dbname "$POSTGRES_DB" --file "$file" ;;
  esac
done
pg_ctl stop --mode fast
finish "$@"
