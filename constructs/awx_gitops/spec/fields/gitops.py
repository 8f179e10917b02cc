"""Our own options, all under `spec.gitops`."""

from typing import Annotated, Any

from pydantic import AfterValidator

from ..model import Model
from ..types import (
    Affinity,
    Annotations,
    Count,
    Duration,
    EgressRules,
    Flag,
    Host,
    Labels,
    Name,
    Names,
    OneOf,
    Peers,
    Positive,
    Resources,
    ShortName,
    Text,
    Tolerations,
    matching,
    option,
)
from ..yaml_reader import plain
from .backup import BackupOptions
from .database import DatabaseOptions

Pointer = Annotated[Text, matching(r"(?:/(?:[^~]|~[01])*)", "a JSON pointer such as /spec/replicas")]


class ArgoCd(Model):
    repo_url: Text = option(..., "The repository that holds the output.")
    revision: Text = option("HEAD", "The branch, tag or commit to follow.")
    path: Text | None = option(None, "The output's folder in it. By default `dist/<stack>`.")
    name: Name | None = option(None, "The Application's name. By default the stack's.")
    namespace: ShortName = option("argocd", "Argo CD's namespace.")
    project: Name = option("default", "The Argo CD project.")
    server: Text = option("https://kubernetes.default.svc", "The cluster to deploy to.")
    server_side_apply: Flag = option(False, "Sync with server-side apply.")


class Reference(Model):
    kind: Annotated[str, OneOf("ConfigMap", "Secret")] = option("ConfigMap", "Its kind.")
    name: Name = option(..., "Its name.")


class Flux(Model):
    source: Name = option("flux-system", "The source that holds the output.")
    source_kind: Annotated[str, OneOf("GitRepository", "OCIRepository", "Bucket")] = option(
        "GitRepository", "Its kind."
    )
    path: Text | None = option(None, "The output's folder in it. By default `./dist/<stack>`.")
    name: Name | None = option(None, "The Kustomization's name. By default the stack's.")
    namespace: ShortName = option("flux-system", "Its namespace, and the source's.")
    interval: Duration = option("10m", "How often Flux corrects drift.")
    timeout: Duration = option("30m", "How long it waits for health. A first migration takes minutes.")
    depends_on: Names = option([], "Kustomizations that must be ready first.")
    decryption_secret: Name = option("sops-age", "Flux's SOPS key. Used if the stack has encrypted Secrets.")
    substitute: Annotations = option({}, "Values for `${VAR}` placeholders.")
    substitute_from: list[Reference] = option([], "Objects that hold more such values.")


class Operation(Model):
    keeps_empty = ("value",)

    op: Annotated[str, OneOf("add", "remove", "replace", "move", "copy", "test")] = option(..., "What to do.")
    path: Pointer = option(..., "Where.")
    value: Annotated[Any, AfterValidator(plain)] = option(None, "For add, replace and test.")
    source: Pointer | None = option(None, "For move and copy.", alias="from")


class Target(Model):
    kind: Text = option(..., "The kind to patch.")
    name: Text = option("*", "Its name; `*` matches anything. A Job goes by its name without the hash.")


class Patch(Model):
    target: Target = option(..., "The objects to patch. It must match at least one.")
    patch: list[Operation] = option(..., "JSON patch operations.")


class Autoscaling(Model):
    min_replicas: Positive = option(2, "The fewest web pods.")
    max_replicas: Positive = option(5, "The most.")
    cpu_percent: Positive = option(80, "The web container's CPU use to aim at, as a share of its request.")


class NetworkPolicy(Model):
    ingress_from: Peers = option([], "Who may reach web. By default anyone.")
    egress: EgressRules | None = option(
        None, "What web, task, backups and job pods may reach beyond the stack. By default anything."
    )
    api_server: Peers = option([], "The API server's addresses. By default any, on ports 443 and 6443.")


class JobPods(Model):
    managed: Flag = option(True, "Set the default group's pod spec. False leaves it as it is in AWX.")
    node_selector: Labels = option({}, "For job pods.")
    tolerations: Tolerations = option([], "For job pods.")
    affinity: Affinity = option({}, "For job pods.")
    resources: Resources = option({"requests": {"cpu": "250m", "memory": "100Mi"}}, "For each job.")


class HttpRoute(Model):
    gateway: Name = option(..., "The Gateway to attach to.")
    gateway_namespace: ShortName | None = option(None, "Its namespace. By default the stack's.")
    listener: Name | None = option(None, "One of its listeners. By default all that fit.")
    hostnames: list[Host] = option([], "The public names. By default the listener's.")


class Certificate(Model):
    issuer: Name = option(..., "The cert-manager issuer.")
    issuer_kind: Annotated[str, OneOf("ClusterIssuer", "Issuer")] = option("ClusterIssuer", "Its kind.")
    secret: Name | None = option(None, "The Secret for hosts that name none. By default `<name>-tls`.")


class Monitoring(Model):
    credentials_secret: Name = option(..., "Secret with `username` and `password` of an AWX system auditor.")
    interval: Duration = option("60s", "How often to scrape.")
    labels: Labels = option({}, "Labels by which your Prometheus selects monitors and rules.")
    backup_max_age_hours: Positive = option(26, "Alert when no backup has succeeded for this long.")
    setup_max_minutes: Count = option(30, "Alert when a setup Job has run for this long.")


class Gitops(BackupOptions):
    argocd: ArgoCd | None = option(None, "Write `dist/argocd/<stack>.yaml`.")
    flux: Flux | None = option(None, "Write `dist/flux/<stack>.yaml`.")
    platform: Annotated[str, OneOf("kubernetes", "openshift")] | None = option(
        None, "On `openshift` no user or group ids are fixed. A Route implies it."
    )
    database: DatabaseOptions = option(DatabaseOptions.model_construct(), "Where the database is.")
    accept_new_secret_key: Flag = option(
        False,
        "Start with a key that cannot decrypt what is stored. Every stored secret must be entered again.",
    )
    projects_volume_init: Flag = option(
        False, "Hand the projects claim over as root. Needed only where `fsGroup` has no effect."
    )
    patches: list[Patch] = option([], "JSON patches for the finished objects.")
    registry: (
        Annotated[Text, matching(r"[-\w.]+(?::[0-9x]+)?(?:/[-a-z0-9_.]+)*/?", "a host, with an optional path")] | None
    ) = option(None, "Pull every image from here, keeping its path.")
    autoscaling: Autoscaling | None = option(None, "Scale web by its CPU use.")
    network_policy: NetworkPolicy | None = option(None, "Allow only the stack's own flows.")
    read_only_root: Flag = option(False, "Make every container's root filesystem read-only.")
    job_pods: JobPods = option(JobPods.model_construct(), "The pods in which AWX runs playbooks.")
    http_route: HttpRoute | None = option(None, "Expose AWX through the Gateway API.")
    certificate: Certificate | None = option(None, "Have cert-manager issue the public hosts' certificates.")
    monitoring: Monitoring | None = option(None, "Add a ServiceMonitor and alert rules.")
    reloader: Flag = option(False, "Have Reloader restart pods when a Secret that they use changes.")
