"""The labels, annotations and ports by which the layers recognize a stack's objects."""

import re

NAME_LABEL = "app.kubernetes.io/name"
INSTANCE_LABEL = "awx-gitops/instance"
# On pods: what the pod is for. NetworkPolicies select by it.
ROLE_LABEL = "awx-gitops/role"
# On what outlives the stack, so that the kubectl uninstall can spare it.
RETAIN_LABEL = "awx-gitops/retain"
# On a ConfigMap whose name ends in a hash of its content, and that stays for as long as a ReplicaSet uses it.
FROZEN_LABEL = "awx-gitops/frozen"
# The roster's annotation that lists the stack's workloads of these kinds. Its Jobs are in the roster's data.
WORKLOADS, LASTING_KINDS = "awx-gitops/workloads", ("Deployment", "StatefulSet", "CronJob")
# On a Job's pod template: objects, as `Kind/name,…`, whose specs count towards the Job's hash.
FOLLOWS = "awx-gitops/follows"
ARGO_OPTIONS = "argocd.argoproj.io/sync-options"
FLUX = "kustomize.toolkit.fluxcd.io"
# For kubectl. When Flux next applies an object, it removes what was set under one of kubectl's own manager names.
LASTS_UNDER_FLUX = "--field-manager=flux-client-side-apply"
SEALED = "sealedsecrets.bitnami.com"
HTTP_PORT = 8052
HTTPS_PORT = 8053
MESH_PORT = 27199
DNS_LABEL = r"[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?"
DNS_NAME = r"(?=.{1,253}$)[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*"
LABEL_VALUE = r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?"


def is_label_value(text: str) -> bool:
    return re.fullmatch(LABEL_VALUE, text, re.ASCII) is not None
