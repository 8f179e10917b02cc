"""Fields that name images."""

from typing import Annotated

from .model import Model
from .types import Name, Names, OneOf, Text, matching, option

_TAG = r"\w[-\w.]{0,127}"
_DIGEST = r"sha256:(?:[0-9a-f]{64}|x)"
_REPOSITORY = r"(?:[A-Za-z0-9][-A-Za-z0-9.]*(?::[0-9x]+)?/)?[a-z0-9][-a-z0-9_.]*(?:/[a-z0-9][-a-z0-9_.]*)*"

Image = Annotated[
    Text,
    matching(
        rf"{_REPOSITORY}(?::{_TAG})?(?:@{_DIGEST}|@sha256|@x)?",
        "an image such as registry.example.com/awx, with an optional :tag and @sha256:digest",
    ),
]
Version = Annotated[Text, matching(rf"{_TAG}|(?:{_TAG})?@{_DIGEST}|{_DIGEST}", "a tag, a digest, or tag@digest")]
PullPolicy = Annotated[str, OneOf("Always", "IfNotPresent", "Never")]


class ExecutionEnvironment(Model):
    name: Text = option(..., "Its name in AWX.")
    image: Image = option(..., "Its image.")


class Images(Model):
    """Images"""

    image: Image | None = option(None, "AWX's image. By default `quay.io/ansible/awx`.")
    image_version: Version | None = option(None, "Its tag or digest. By default 24.6.1.")
    redis_image: Image | None = option(None, "By default `docker.io/redis`.")
    redis_image_version: Version | None = option(None, "By default 7.")
    postgres_image: Image | None = option(
        None, "sclorg's or the official `postgres`. By default `quay.io/sclorg/postgresql-15-c9s`."
    )
    postgres_image_version: Version | None = option(None, "By default `latest` for sclorg's, else the major.")
    init_container_image: Image | None = option(
        None, "Runs your init commands and builds the trust store. By default `quay.io/ansible/awx-ee`."
    )
    init_container_image_version: Version | None = option(None, "By default 24.6.1.")
    init_projects_container_image: Image | None = option(None, "Prepares the projects claim. By default AWX's.")
    control_plane_ee_image: Image | None = option(
        None, "Runs receptor and project updates. By default `quay.io/ansible/awx-ee:24.6.1`."
    )
    ee_images: list[ExecutionEnvironment] | None = option(
        None, "Execution environments to register. By default awx-ee `latest` and 24.6.1."
    )
    ee_pull_credentials_secret: Name | None = option(
        None, "Secret with `url`, `username`, `password` and optionally `ssl_verify`, for pulling those."
    )
    image_pull_policy: PullPolicy = option("IfNotPresent", "For every container.")
    image_pull_secrets: Names = option([], "For every pod.")
    image_pull_secret: Name | None = option(None, "The old single form. It replaces the list.")
