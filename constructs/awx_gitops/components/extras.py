"""The user's own objects, passed through. Those that hold or produce Secrets and data are made to last."""

from ..spec.documents import group_of
from ..spec.problems import Document, Json
from ..spec.secrets import SECRET_KINDS, is_encrypted, keys_of, produced_name
from ..spec.stack import Stack
from ..spec.yaml_reader import plain
from .objects import INSTANCE_LABEL, protect

SEALED = "sealedsecrets.bitnami.com"


def is_retained(found: Json) -> bool:
    if (group_of(found), found["kind"]) == ("postgresql.cnpg.io", "Cluster"):
        return True  # It owns its claims.
    return found["kind"] in (*SECRET_KINDS, "PersistentVolumeClaim", "PersistentVolume")


class _Hardener:
    """Sets values in one object, and refuses those that the user set otherwise."""

    def __init__(self, stack: Stack, document: Document) -> None:
        self.stack, self.document = stack, document
        self.result: Json = plain(document.data)

    def section(self, *path: str) -> Json:
        found = self.result
        for depth, step in enumerate(path, 1):
            if not isinstance(found.get(step), dict):
                if found.get(step) is not None:
                    self.stack.report.error(self.document, path[:depth], "must be a map")
                found[step] = {}
            found = found[step]
        return found

    def insist(self, path: tuple[str, ...], value: object, reason: str, also: tuple[str, ...] = ()) -> None:
        section = self.section(*path[:-1])
        if section.get(path[-1]) is None or str(section[path[-1]]).lower() == str(value).lower():
            section[path[-1]] = value
        elif section[path[-1]] not in also:
            self.stack.report.error(self.document, path, f"{reason}; remove this line, or set it to {str(value)}")

    def produced_metadata(self, *template: str) -> None:
        self.section(*template, "metadata", "annotations")
        self.section(*template, "metadata", "labels")[INSTANCE_LABEL] = self.stack.name
        metadata = self.section(*template, "metadata")
        protect(metadata)
        # Argo CD would take the Secret for an object of its own that has left Git.
        metadata["labels"].pop("app.kubernetes.io/instance", None)
        metadata["annotations"].pop("argocd.argoproj.io/tracking-id", None)


def _harden(stack: Stack, document: Document) -> Json:
    edit = _Hardener(stack, document)
    found, kind = edit.result, document.kind
    edit.section("metadata", "labels")[INSTANCE_LABEL] = stack.name
    if is_retained(found):
        protect(found["metadata"])
    secret = ("spec", "template") if kind == "SealedSecret" else ("spec", "target") if kind == "ExternalSecret" else ()
    if kind == "SealedSecret":
        edit.produced_metadata(*secret)
        annotation = (*secret, "metadata", "annotations")
        edit.insist(
            (*annotation, f"{SEALED}/skip-set-owner-references"),
            "true",
            "the Secret would die with its owner",
        )
        edit.insist((*annotation, f"{SEALED}/managed"), "true", "the controller would disown its own Secret")
    elif kind == "ExternalSecret":
        # Without template metadata, the controller copies this object's, tracking included.
        edit.produced_metadata(*secret, "template")
        ownerless = ("Merge", "CreateOrMerge", "None")
        edit.insist((*secret, "creationPolicy"), "Orphan", "the Secret would die with its owner", ownerless)
        edit.insist((*secret, "deletionPolicy"), "Retain", "a value deleted in the store would be lost here too")
        if "generatorRef" in str(found["spec"].get("dataFrom")) and any(
            s.document is document for s in stack.secrets.values()
        ):
            edit.insist((*secret, "immutable"), True, "the generator would replace the value")
    key = stack.secrets["secret-key"]
    if key.document is document and keys_of(found) == {"secret_key"}:
        edit.insist((*secret, "immutable"), True, "a later commit could overwrite the only real key")
    return found


def extras(stack: Stack) -> dict[str, list[Json]]:
    """By component. sops reads one set of metadata from a file, so each encrypted Secret is its own."""
    components: dict[str, list[Json]] = {}
    for document in stack.extras:
        name = "extras"
        if is_encrypted(document.data):
            name = f"secret-{document.name}".replace("/", "-")
        elif produced_name(document.data):
            name = "given-secrets"
        components.setdefault(name, []).append(_harden(stack, document))
    return components
