"""The options under `spec.gitops.database`."""

from typing import Annotated

from .images import Image
from .model import Model
from .types import Key, Name, OneOf, Port, Text, option, shown_as, whole_number

Major = Annotated[int, whole_number(12, 99), shown_as("number", "integer", "string")]
SslMode = Annotated[str, OneOf("disable", "allow", "prefer", "require", "verify-ca", "verify-full")]


class DatabaseKeys(Model):
    host: Key = option("host", "The key that holds the host.")
    port: Key = option("port", "The key that holds the port.")
    database: Key = option("database", "The key that holds the database's name.")
    username: Key = option("username", "The key that holds the user.")
    password: Key = option("password", "The key that holds the password.")


class DatabaseOptions(Model):
    mode: Annotated[str, OneOf("statefulset", "external")] | None = option(
        None, "Who runs the database. By default a readable database Secret decides, else `statefulset`."
    )
    version: Major = option(15, "PostgreSQL's major version. For an external database, that of `pg_dump`.")
    upgrade_from: Major | None = option(None, "Copy the managed database of this older major into a new claim.")
    upgrade_from_image: Image | None = option(None, "The old server's image. By default the new one's older sibling.")
    host: Text | None = option(None, "An external database's host, instead of the Secret's.")
    port: Port | None = option(None, "Its port, instead of the Secret's.")
    name: Text | None = option(None, "Its name, instead of the Secret's.")
    sslmode: SslMode | None = option(None, "Instead of the Secret's. With `ca_secret` the default is verify-full.")
    ca_secret: Name | None = option(None, "Secret with the authority of the database's certificate.")
    ca_key: Key = option("ca.crt", "The key that holds it.")
    keys: DatabaseKeys = option(DatabaseKeys.model_construct(), "Other names for the database Secret's keys.")
