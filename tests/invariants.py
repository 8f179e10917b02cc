"""What must be true of any stack's output. Written apart from the product's own checks, so that it can fault them."""

import re

from support import base_name, containers, template_of

RETAINED = ("Secret", "PersistentVolumeClaim")
RESTRICTED_VOLUMES = {
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "persistentVolumeClaim",
    "projected",
    "secret",
}


def keys_anywhere(value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from keys_anywhere(item)
    elif isinstance(value, list):
        for item in value:
            yield from keys_anywhere(item)


def assert_promises(objects):
    assert not {"ownerReferences", "finalizers", "ttlSecondsAfterFinished"} & set(keys_anywhere(objects))
    for found in objects:
        annotations = found["metadata"].get("annotations", {})
        options = annotations.get("argocd.argoproj.io/sync-options", "").split(",")
        assert found["kind"] != "Namespace"
        assert not {"argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave"} & annotations.keys()
        assert ("kustomize.toolkit.fluxcd.io/force" in annotations) == (found["kind"] == "Job")
        if found["kind"] in RETAINED:
            assert {"Prune=false", "Delete=false"} <= set(options)
            assert annotations["kustomize.toolkit.fluxcd.io/prune"] == "disabled"
        elif found["kind"] in ("Deployment", "StatefulSet", "Job", "CronJob", "Service", "Role", "ConfigMap"):
            assert "Prune=false" not in options and "kustomize.toolkit.fluxcd.io/prune" not in annotations
        if found["kind"] == "Secret":
            assert found.get("data") or found.get("stringData")
        if found["kind"] == "Job":
            assert re.fullmatch(r".{1,52}-[0-9a-f]{10}", found["metadata"]["name"])
        if found["kind"] == "StatefulSet":
            assert set(found["spec"]["persistentVolumeClaimRetentionPolicy"].values()) == {"Retain"}


def assert_references_resolve(objects, outside=lambda kind, name: False):
    """`outside` says which Secrets, ConfigMaps and claims the user provides, or a Job creates."""
    index = {(found["kind"], found["metadata"]["name"]): found for found in objects}
    assert len(index) == len(objects)
    templates = [template for found in objects if (template := template_of(found))]

    def exists(kind, name):
        assert (kind, name) in index or outside(kind, name), f"nothing provides {kind} {name}"

    for found in objects:
        spec = found.get("spec", {})
        if found["kind"] == "Service":
            assert any(spec["selector"].items() <= t["metadata"]["labels"].items() for t in templates)
        if found["kind"] == "RoleBinding":
            exists("Role", found["roleRef"]["name"])
        if found["kind"] == "Ingress":
            for path in (path for rule in spec["rules"] for path in rule["http"]["paths"]):
                backend = path["backend"]["service"]
                ports = [port["port"] for port in index["Service", backend["name"]]["spec"]["ports"]]
                assert backend["port"]["number"] in ports
        if not (template := template_of(found)):
            continue
        pod = template["spec"]
        assert spec.get("selector", {}).get("matchLabels", {}).items() <= template["metadata"]["labels"].items()
        if "serviceAccountName" in pod:
            exists("ServiceAccount", pod["serviceAccountName"])
        volumes = [v["name"] for v in pod.get("volumes", [])]
        volumes += [claim["metadata"]["name"] for claim in spec.get("volumeClaimTemplates", [])]
        names = [container["name"] for container in containers(pod)]
        for unique in (volumes, names):
            assert len(set(unique)) == len(unique) and all(len(name) <= 63 for name in unique), base_name(found)
        for container in containers(pod):
            assert {mount["name"] for mount in container.get("volumeMounts", [])} <= set(volumes)
        for volume in pod.get("volumes", []):
            if "secret" in volume:
                exists("Secret", volume["secret"]["secretName"])
            if "persistentVolumeClaim" in volume:
                exists("PersistentVolumeClaim", volume["persistentVolumeClaim"]["claimName"])
            if source := volume.get("configMap"):
                exists("ConfigMap", source["name"])
                if config_map := index.get(("ConfigMap", source["name"])):
                    assert {item["key"] for item in source.get("items", [])} <= config_map["data"].keys()


def assert_restricted(pod):
    assert all(volume.keys() - {"name"} <= RESTRICTED_VOLUMES for volume in pod.get("volumes", []))
    for container in containers(pod):
        context = pod.get("securityContext", {}) | container["securityContext"]
        assert context["runAsNonRoot"] and context.get("runAsUser") != 0
        assert context["allowPrivilegeEscalation"] is False and not context.get("privileged")
        assert context["capabilities"] == {"drop": ["ALL"]}
        assert context["seccompProfile"] == {"type": "RuntimeDefault"}
