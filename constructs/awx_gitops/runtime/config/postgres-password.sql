/* The server reads the files itself, so the password passes through no shell, argument or statement log. */
DO $body$
BEGIN
  EXECUTE format(
    'ALTER ROLE %I PASSWORD %L',
    btrim(pg_read_file('/etc/tower/secrets/database/username'), E' \r\n'),
    pg_read_file('/etc/tower/secrets/database/password')
  );
EXCEPTION WHEN OTHERS THEN
  RAISE EXCEPTION 'Cannot set the password (SQLSTATE %). The username must stay as it was at first.', SQLSTATE;
END
$body$;
