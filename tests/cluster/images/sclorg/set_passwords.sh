# shellcheck shell=bash
# Like the real hook, this shows the password in psql's arguments. A test can tell whether it was replaced.
set_password() {
  psql -q -v ON_ERROR_STOP=1 -v role="$1" -v secret="$2" <<<"ALTER ROLE :\"role\" PASSWORD :'secret'"
}
[[ ! -v POSTGRESQL_USER ]] || set_password "$POSTGRESQL_USER" "$POSTGRESQL_PASSWORD"
[[ ! -v POSTGRESQL_ADMIN_PASSWORD ]] || set_password postgres "$POSTGRESQL_ADMIN_PASSWORD"
