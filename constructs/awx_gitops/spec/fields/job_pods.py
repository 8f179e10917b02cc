"""The options for the pods in which AWX runs playbooks."""

from typing import Annotated

from ...problems import Json
from .model import Model
from .patches import Operation
from .types import (
    Affinity,
    Annotations,
    Env,
    Flag,
    Labels,
    Mounts,
    Name,
    Resources,
    ShortName,
    Tolerations,
    Volumes,
    fragment,
    option,
    shown_as,
)

EnvFrom = Annotated[list[Json], fragment("core.v1.EnvFromSource"), shown_as("list", "array", "string")]


class JobPod(Model):
    namespace: ShortName | None = option(
        None, "An existing namespace to run job pods in, away from AWX's Secrets. By default they run in AWX's."
    )
    labels: Labels = option({}, "Labels to add to each job pod.")
    annotations: Annotations = option({}, "Annotations to add to each job pod.")
    env: Env = option([], "Environment variables for the container that runs the playbook.")
    env_from: EnvFrom = option([], "Secrets and ConfigMaps whose keys become the playbook's environment variables.")
    volumes: Volumes = option([], "Volumes to add to each job pod. Mount them with `volume_mounts`.")
    volume_mounts: Mounts = option([], "Where the container that runs the playbook mounts the pod's `volumes`.")
    resources: Resources = option(
        {"requests": {"cpu": "250m", "memory": "100Mi"}}, "The resource requests and limits of each job pod."
    )
    node_selector: Labels = option({}, "The labels that a node must have to run job pods.")
    tolerations: Tolerations = option([], "The node taints that job pods tolerate.")
    affinity: Affinity = option({}, "The affinity rules of job pods.")
    priority_class: Name | None = option(None, "The PriorityClass of job pods.")
    service_account: Name | None = option(
        None, "The ServiceAccount of job pods. It must exist, unless you also set `service_account_annotations`."
    )
    service_account_annotations: Annotations = option(
        {}, "Creates a ServiceAccount for job pods with these annotations, such as those of a cloud identity."
    )
    patch: list[Operation] = option([], "JSON patch operations on the job's Pod, for what no other option covers.")


class JobPods(JobPod):
    managed: Flag = option(
        True, "Whether the stack sets the pod spec of AWX's `default` group. With false, it stays as it is in AWX."
    )


class JobPodOptions(Model):
    """The part of `spec.gitops` that is about job pods."""

    job_pods: JobPods = option(JobPods.model_construct(), "Options for the pods in which AWX runs playbooks.")
    container_groups: dict[str, JobPod] = option(
        {}, "Container groups to create in AWX, by name. Each takes the options of `job_pods`, and adds to them."
    )
