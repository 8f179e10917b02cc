"""Which images the tests use."""

import os
from dataclasses import dataclass

# Field: (stand-in, published). AWX_GITOPS_IMAGE_<FIELD> overrides either.
_DEFAULTS = {
    "awx": ("lab.test/awx:24.6.1", "quay.io/ansible/awx:24.6.1"),
    "awx_older": ("lab.test/awx:24.6.1", "quay.io/ansible/awx:24.5.0"),
    "awx_newer": ("lab.test/awx:24.6.2", "quay.io/ansible/awx:24.6.1"),
    "ee": ("lab.test/awx-ee:24.6.1", "quay.io/ansible/awx-ee:24.6.1"),
    "redis": ("lab.test/redis:7", "docker.io/redis:7"),
    "postgres": ("lab.test/postgresql-15:1", "quay.io/sclorg/postgresql-15-c9s:latest"),
    "postgres_13": ("lab.test/postgresql-13:1", "quay.io/sclorg/postgresql-13-c9s:latest"),
    "postgres_16": ("lab.test/postgresql-16:1", "quay.io/sclorg/postgresql-16-c9s:latest"),
    "postgres_official": ("lab.test/postgres:15", "docker.io/postgres:15"),
    "postgres_alpine": ("lab.test/postgres:15-alpine", "docker.io/postgres:15-alpine"),
    "valkey": ("lab.test/valkey:1", "docker.io/valkey/valkey:9"),
    "traefik": ("lab.test/traefik:1", "docker.io/traefik:v3.7.1"),
    "restic": ("lab.test/restic:1", "docker.io/restic/restic:0.18.1"),
    "seaweedfs": ("lab.test/seaweedfs:1", "docker.io/chrislusf/seaweedfs:4.18"),
    "busybox": ("lab.test/busybox:1", "docker.io/busybox:1.36"),
    "git": ("lab.test/git:1", "quay.io/argoproj/argocd:v3.4.3"),
}


@dataclass(frozen=True)
class Images:
    awx: str
    awx_older: str  # Going from awx_older to awx_newer runs at least one migration.
    awx_newer: str
    ee: str
    redis: str
    postgres: str
    postgres_13: str
    postgres_16: str
    postgres_official: str
    postgres_alpine: str  # Its shell utilities are BusyBox's.
    valkey: str
    traefik: str
    restic: str
    seaweedfs: str
    busybox: str
    git: str

    @classmethod
    def from_environment(cls, in_lab: bool) -> "Images":
        chosen = {
            field: os.environ.get(f"AWX_GITOPS_IMAGE_{field.upper()}") or (stand_in if in_lab else published)
            for field, (stand_in, published) in _DEFAULTS.items()
        }
        return cls(**chosen)

    @property
    def real_awx(self) -> bool:
        return not self.awx.startswith("lab.test/")

    @staticmethod
    def fields(field: str, image: str) -> dict[str, str]:
        """The two spec fields that select an image, such as `image` and `image_version`."""
        name, _, tag = image.rpartition(":")
        return {field: name, f"{field}_version": tag}

    def spec(self) -> dict[str, str]:
        return {
            **self.fields("image", self.awx),
            **self.fields("postgres_image", self.postgres),
            **self.fields("redis_image", self.redis),
            **self.fields("init_container_image", self.ee),
            "control_plane_ee_image": self.ee,
            "init_projects_container_image": self.ee,
        }
