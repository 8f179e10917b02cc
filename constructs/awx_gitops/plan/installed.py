"""Reads the facts that matter to a plan out of one stack's output."""

import json

from ..delivery.output import Files
from ..objects.identity import Identity, describe, identity
from ..objects.images import Reference
from ..objects.names import INSTANCE_LABEL, ROLE_LABEL
from ..objects.retention import is_retained
from ..objects.scalars import plain
from ..objects.secrets import produced_name
from ..objects.workloads import containers_of, pod_template
from ..problems import Json, SpecError
from ..spec.reading.yaml_reader import read_yaml


def _objects(path: str, text: str) -> list[Json]:
    documents = read_yaml(text, path)
    for document in documents:
        data = document.data
        if not isinstance(data, dict) or not {"apiVersion", "kind", "metadata"} <= data.keys():
            raise SpecError([document.problem("", "is not what awx-gitops wrote; compare with other output")])
    return [plain(document.data) for document in documents]


class Installed:
    """With no files, it is a stack that does not exist, and has no name."""

    def __init__(self, files: Files) -> None:
        self.objects: dict[Identity, Json] = {
            identity(found): found
            for path, text in files.items()
            if not path.endswith("/kustomization.yaml")
            for found in _objects(path, text)
        }
        web = next(iter(self._with_role("web")), None)
        self.name: str = web["metadata"]["labels"][INSTANCE_LABEL] if web else ""
        self.namespace: str = web["metadata"]["namespace"] if web else ""
        self._web: Json = web["spec"]["template"] if web else {"spec": {}}

    def _with_role(self, role: str) -> list[Json]:
        return [
            found
            for found in self.objects.values()
            if found["kind"] in ("Deployment", "StatefulSet")
            and (pod_template(found) or {}).get("metadata", {}).get("labels", {}).get(ROLE_LABEL) == role
        ]

    def _volume_secret(self, file: str) -> str:
        sources = (volume.get("secret", {}) for volume in self._web["spec"].get("volumes", ()))
        return next((s["secretName"] for s in sources if any(i["path"] == file for i in s.get("items", ()))), "")

    @property
    def setup_image(self) -> str:
        """The gate runs on the setup Job's image, and is there even while the stack idles."""
        return next((c["image"] for c in containers_of(self._web) if c["name"] == "init-database"), "")

    @property
    def setup_image_floats(self) -> bool:
        return Reference.parse(self.setup_image).floats

    @property
    def database(self) -> Json | None:
        """The StatefulSet that AWX uses. In an upgrade there are two, and it is the newer."""
        return max(self._with_role("database"), key=database_major, default=None)

    @property
    def key_secret(self) -> str:
        return self._volume_secret("SECRET_KEY")

    @property
    def given_key(self) -> Json | None:
        return next((found for found in self.objects.values() if produced_name(found) == self.key_secret), None)

    @property
    def claims(self) -> set[str]:
        """What holds data: claims in the output, claims that web and task mount, and database clusters."""
        holders = {describe(o) for o in self.objects.values() if is_retained(o) and not produced_name(o)}
        for workload in (*self._with_role("web"), *self._with_role("task")):
            for volume in workload["spec"]["template"]["spec"].get("volumes", ()):
                if volume["name"] == f"{self.name}-projects" and "persistentVolumeClaim" in volume:
                    holders.add(f"PersistentVolumeClaim {volume['persistentVolumeClaim']['claimName']}")
        return holders

    @property
    def retained(self) -> set[str]:
        names = self.claims | {f"Secret {name}" for o in self.objects.values() if (name := produced_name(o))}
        for workload in self.objects.values():
            for container in containers_of(pod_template(workload) or {"spec": {}}):
                for variable in container.get("env", ()):
                    if variable["name"] == "AWX_GITOPS_CONFIG":
                        secrets = json.loads(variable["value"]).get("secrets", {})
                        names |= {f"Secret {secret['name']}" for secret in secrets.values()}
        for database in self._with_role("database"):
            for template in database["spec"]["volumeClaimTemplates"]:
                names.add(f"PersistentVolumeClaim {template['metadata']['name']}-{database['metadata']['name']}-0")
        return names


def database_major(stateful_set: Json) -> int:
    return int(stateful_set["metadata"]["name"].rpartition("-")[2])
