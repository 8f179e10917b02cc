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
    name: Text = option(..., "The name under which AWX lists the execution environment.")
    image: Image = option(..., "The execution environment's image, with its tag or digest.")


class Images(Model):
    """Images"""

    image: Image | None = option(
        None, "The image of AWX, or of a fork such as Ascender. By default `quay.io/ansible/awx`."
    )
    image_version: Version | None = option(None, "The tag or digest of AWX's image. By default 24.6.1.")
    redis_image: Image | None = option(
        None, "The Redis or Valkey image for the cache in each web and task pod. By default `docker.io/redis`."
    )
    redis_image_version: Version | None = option(None, "The tag or digest of `redis_image`. By default 7.")
    postgres_image: Image | None = option(
        None,
        "The PostgreSQL image. By default sclorg's for majors 13, 15, 16 and 18, and the official `postgres` for "
        "others. For an image under another name, set `gitops.database.image_family`.",
    )
    postgres_image_version: Version | None = option(
        None, "The tag or digest of `postgres_image`. By default `latest` for sclorg's image, and otherwise the major."
    )
    init_container_image: Image | None = option(
        None,
        "The image that runs `init_container_extra_commands` and builds the CA trust store. By default "
        "`quay.io/ansible/awx-ee`.",
    )
    init_container_image_version: Version | None = option(
        None, "The tag or digest of `init_container_image`. By default 24.6.1."
    )
    init_projects_container_image: Image | None = option(
        None, "The image of the init container that prepares the projects claim. By default AWX's."
    )
    control_plane_ee_image: Image | None = option(
        None,
        "The execution environment that runs receptor and syncs projects. By default `quay.io/ansible/awx-ee:24.6.1`.",
    )
    ee_images: list[ExecutionEnvironment] | None = option(
        None, "The execution environments to register in AWX. By default awx-ee `latest` and 24.6.1."
    )
    ee_pull_credentials_secret: Name | None = option(
        None,
        "The Secret with which AWX pulls the registered execution environments. It has `url`, `username`, `password` "
        "and optionally `ssl_verify`.",
    )
    image_pull_policy: PullPolicy = option(
        "IfNotPresent", "When the kubelet pulls the image of each of the stack's containers."
    )
    image_pull_secrets: Names = option([], "The Secrets with which the stack's pods, and job pods, pull their images.")
    image_pull_secret: Name | None = option(
        None, "The older form of `image_pull_secrets`, for one Secret. If it is set, that list is ignored."
    )
