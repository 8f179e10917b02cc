#!/bin/bash
# Starts PostgreSQL through its image's own scripts, with the Secret's password whatever the volume remembers.
# Usage: postgres-start.sh sclorg|official [server arguments]
set -euo pipefail
flavour=$1
shift
secret=/etc/tower/secrets/database
here=$(dirname "$0")
unfinished=/var/lib/pgsql/data/.unfinished-initdb

# The scripts of both images skip initialization if they find data, even if they were killed halfway through it.
# The mark is made only beside an empty folder, and goes before the server first accepts a client.
if [ -e "$unfinished" ]; then
  echo "The first start was interrupted. What it left is moved aside, and the database is initialized again."
  [ ! -e "$PGDATA" ] || mv "$PGDATA" "$PGDATA.interrupted-$(date +%s)"
fi
if [ -z "$(ls -A "$PGDATA" 2>/dev/null)" ] && [ ! -e /var/lib/pgsql/data/PG_VERSION ]; then
  if [ -d "$PGDATA" ] && [ ! -r "$PGDATA" ] || ! touch "$unfinished"; then
    echo "The volume is not this user's. Set postgres_data_volume_init: true to hand it over." | tee /dev/termination-log
    exit 1
  fi
fi

username=$(tr -d '\n' <"$secret/username")
database=$(tr -d '\n' <"$secret/database")

if [ "$flavour" = sclorg ]; then
  # sclorg would put the password in psql's arguments. It gets a throwaway, and postgres-password.sh, mounted in
  # place of its hook, sets the real one.
  POSTGRESQL_PASSWORD=$(head -c 16 /dev/urandom | od -An -tx1 | tr -d ' \n')
  export POSTGRESQL_USER=$username POSTGRESQL_DATABASE=$database POSTGRESQL_PASSWORD
  exec run-postgresql "$@"
fi

export POSTGRES_USER=$username POSTGRES_DB=$database POSTGRES_PASSWORD_FILE=$secret/password
# The official script has no hook for later starts. With -C it prepares the data, prints one setting and ends.
docker-entrypoint.sh postgres -C data_directory
tr '\n' ' ' <"$here/postgres-password.sql" | postgres --single -c exit_on_error=on template1 >/dev/null
rm -f "$unfinished"
exec docker-entrypoint.sh postgres "$@"
