"""The options for the pods in which AWX runs playbooks."""

from .model import Model
from .types import Affinity, Flag, Labels, Resources, Tolerations, option


class JobPods(Model):
    managed: Flag = option(True, "Set the default group's pod spec. False leaves it as it is in AWX.")
    node_selector: Labels = option({}, "For job pods.")
    tolerations: Tolerations = option([], "For job pods.")
    affinity: Affinity = option({}, "For job pods.")
    resources: Resources = option({"requests": {"cpu": "250m", "memory": "100Mi"}}, "For each job.")


class JobPodOptions(Model):
    """The part of `spec.gitops` that is about job pods."""

    job_pods: JobPods = option(JobPods.model_construct(), "The pods in which AWX runs playbooks.")
