"""What an image's name tells about the PostgreSQL in it."""

import re

from ...objects.images import Reference


def is_official_postgres(image: str) -> bool:
    return Reference.parse(image).repository.rpartition("/")[2] == "postgres"


def postgres_major(image: str) -> int | None:
    """As far as the image's name tells."""
    if is_official_postgres(image):
        found = re.match("([0-9]+)", Reference.parse(image).tag)
    else:
        found = re.search("postgresql-([0-9]+)", image)
    return int(found[1]) if found else None


def default_postgres_repository(major: int) -> str:
    return f"quay.io/sclorg/postgresql-{major}-c9s"
