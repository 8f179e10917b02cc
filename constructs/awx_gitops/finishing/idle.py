"""What `idle_deployment` means. It comes after the patches, so that they stay valid while a stack idles."""

from ..problems import Json

_LEFT_OUT = ("Job", "HorizontalPodAutoscaler", "PrometheusRule")


def idled(found: Json) -> Json | None:
    """The object as it is when nothing runs."""
    if found["kind"] in ("Deployment", "StatefulSet"):
        found["spec"]["replicas"] = 0
    elif found["kind"] == "CronJob":
        found["spec"]["suspend"] = True
    # A new claim binds only once a pod mounts it, so neither Argo CD nor Flux may wait for that.
    elif found["kind"] == "PersistentVolumeClaim":
        found["metadata"]["annotations"]["argocd.argoproj.io/ignore-healthcheck"] = "true"
    elif found["kind"] == "Kustomization":
        found["spec"]["wait"] = False
    return None if found["kind"] in _LEFT_OUT else found
