"""Which objects outlive a stack, and how they are protected."""

from ..problems import Json
from .identity import group_of
from .names import ARGO_OPTIONS, FLUX, RETAIN_LABEL
from .secrets import secret_kind

PROTECTION = {
    ARGO_OPTIONS: "Prune=false,Delete=false",
    "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
    f"{FLUX}/prune": "disabled",
}


def is_retained(found: Json) -> bool:
    if (group_of(found), found["kind"]) == ("postgresql.cnpg.io", "Cluster"):
        return True  # It owns its claims.
    return bool(secret_kind(found)) or found["kind"] in ("PersistentVolumeClaim", "PersistentVolume")


def protect(metadata: Json) -> None:
    """Keep Argo CD, Flux and the kubectl uninstall from deleting an object. Options of the user's stay."""
    annotations = metadata["annotations"] = metadata.get("annotations") or {}
    for key, ours in PROTECTION.items():
        theirs = [option.strip() for option in str(annotations.get(key, "")).split(",") if option.strip()]
        annotations[key] = ",".join(dict.fromkeys(theirs + ours.split(",")))
    metadata["labels"] = (metadata.get("labels") or {}) | {RETAIN_LABEL: "true"}
