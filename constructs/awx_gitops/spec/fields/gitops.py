"""Our own options, all under `spec.gitops`."""

from typing import Annotated

from .backup import BackupOptions
from .database import DatabaseOptions
from .delivery import DeliveryOptions
from .gateway import GatewayOptions
from .job_pods import JobPodOptions
from .patches import Patch
from .production import ProductionOptions
from .types import Flag, OneOf, Text, matching, option


class Gitops(BackupOptions, GatewayOptions, ProductionOptions, JobPodOptions, DeliveryOptions):
    platform: Annotated[str, OneOf("kubernetes", "openshift")] | None = option(
        None, "On `openshift` no user or group ids are fixed. A Route implies it."
    )
    database: DatabaseOptions = option(DatabaseOptions.model_construct(), "Where the database is.")
    accept_new_secret_key: Flag = option(
        False,
        "Start with a key that cannot decrypt what is stored. Every stored secret must be entered again.",
    )
    patches: list[Patch] = option([], "JSON patches for the finished objects.")
    registry: (
        Annotated[Text, matching(r"[-\w.]+(?::[0-9x]+)?(?:/[-a-z0-9_.]+)*/?", "a host, with an optional path")] | None
    ) = option(None, "Pull every image from here, keeping its path.")
    reloader: Flag = option(False, "Have Reloader restart pods when a Secret that they use changes.")
