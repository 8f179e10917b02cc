"""Fields about the web and task pods."""

from typing import Annotated

from pydantic import AfterValidator

from ...objects.schemas import conform_fragment, properties_of
from ...problems import Json, Problem, SpecError
from .model import Model
from .types import (
    Affinity,
    Annotations,
    AnyMap,
    Count,
    Env,
    Flag,
    HostAliases,
    Labels,
    Mounts,
    Name,
    Positive,
    Resources,
    Spread,
    Text,
    Texts,
    Tolerations,
    Volumes,
    option,
)


def _conform_security(settings: Json) -> Json:
    """People mix pod and container keys in one map. Check each against the level that has it."""
    result: Json = {}
    problems: list[Problem] = []
    for key, value in settings.items():
        level = "PodSecurityContext" if key in properties_of("core.v1.PodSecurityContext") else "SecurityContext"
        try:
            result |= conform_fragment({key: value}, f"core.v1.{level}")
        except SpecError as error:
            problems += error.problems
    if result.get("runAsNonRoot") and result.get("runAsUser") == 0:
        problems.append(Problem("contradicts runAsUser: 0; remove one of them", ("runAsNonRoot",)))
    if problems:
        raise SpecError(problems)
    return result


def _requests(cpu: str, memory: str) -> Json:
    return {"requests": {"cpu": cpu, "memory": memory}}


SecurityContext = Annotated[AnyMap, AfterValidator(_conform_security)]


class Containers(Model):
    """Pods and containers"""

    replicas: Count = option(1, "Web pods, and task pods.")
    web_replicas: Count | None = option(None, "Replaces `replicas` for web.")
    task_replicas: Count | None = option(None, "Replaces `replicas` for task.")
    web_manage_replicas: Flag = option(True, "False leaves the count to someone else.")
    task_manage_replicas: Flag = option(True, "The same for task.")
    annotations: Annotations = option({}, "For web and task pods.")
    web_annotations: Annotations = option({}, "Replaces `annotations` for web.")
    task_annotations: Annotations = option({}, "Replaces `annotations` for task.")
    service_account_annotations: Annotations = option({}, "For the ServiceAccount of web and task.")
    security_context_settings: SecurityContext = option({}, "Pod and container keys, for all but the database.")
    task_privileged: Flag = option(False, "Run the task container privileged.")
    redis_capabilities: Texts = option([], "Capabilities to add to redis. It needs none.")
    host_aliases: HostAliases = option([], "Entries for the pods' `/etc/hosts`.")
    termination_grace_period_seconds: Count | None = option(
        None, "A stopping task pod takes no new jobs, and waits this long for running ones."
    )
    extra_volumes: Volumes = option([], "More volumes for web and task pods.")
    web_command: Texts = option([], "Replaces the web container's entrypoint.")
    web_args: Texts = option(["/usr/bin/launch_awx_web.sh"], "Its arguments.")
    task_command: Texts = option([], "Replaces the task container's entrypoint.")
    task_args: Texts = option(["/usr/bin/launch_awx_task.sh"], "Its arguments.")
    rsyslog_command: Texts = option([], "Replaces the rsyslog container's entrypoint.")
    rsyslog_args: Texts = option(["/usr/bin/launch_awx_rsyslog.sh"], "Its arguments.")
    web_extra_env: Env = option([], "More variables for the web container.")
    web_extra_volume_mounts: Mounts = option([], "More mounts for it.")
    task_extra_env: Env = option([], "More variables for the task container.")
    task_extra_volume_mounts: Mounts = option([], "More mounts for it.")
    ee_extra_env: Env = option([], "More variables for the ee container.")
    ee_extra_volume_mounts: Mounts = option([], "More mounts for it.")
    rsyslog_extra_env: Env = option([], "More variables for the rsyslog container.")
    rsyslog_extra_volume_mounts: Mounts = option([], "More mounts for it.")
    init_container_extra_commands: Text | None = option(None, "Shell commands to run before web and task start.")
    init_container_extra_volume_mounts: Mounts = option([], "Mounts for those commands.")
    web_resource_requirements: Resources = option(_requests("100m", "128Mi"), "For the web container.")
    task_resource_requirements: Resources = option(
        _requests("100m", "128Mi"), "For task, and for Jobs. Limits set AWX's capacity."
    )
    ee_resource_requirements: Resources = option(_requests("100m", "64Mi"), "For the ee container.")
    rsyslog_resource_requirements: Resources = option(_requests("100m", "128Mi"), "For the rsyslog container.")
    redis_resource_requirements: Resources = option(_requests("50m", "64Mi"), "For the redis container.")
    init_container_resource_requirements: Resources = option(_requests("100m", "128Mi"), "For init containers.")


class Placement(Model):
    """Placement"""

    node_selector: Labels = option({}, "For every pod but the database's.")
    web_node_selector: Labels = option({}, "Replaces it for web.")
    task_node_selector: Labels = option({}, "Replaces it for task and for Jobs.")
    tolerations: Tolerations = option([], "For every pod but the database's.")
    web_tolerations: Tolerations = option([], "Replaces it for web.")
    task_tolerations: Tolerations = option([], "Replaces it for task and for Jobs.")
    affinity: Affinity = option({}, "For every pod but the database's.")
    web_affinity: Affinity = option({}, "Replaces it for web.")
    task_affinity: Affinity = option({}, "Replaces it for task and for Jobs.")
    topology_spread_constraints: Spread = option([], "For every pod but the database's.")
    web_topology_spread_constraints: Spread = option([], "Replaces it for web.")
    task_topology_spread_constraints: Spread = option([], "Replaces it for task and for Jobs.")
    control_plane_priority_class: Name | None = option(None, "For every pod but the database's.")


class Probes(Model):
    """Probes"""

    web_liveness_period: Count = option(0, "Seconds between checks that its processes run. 0 is no probe.")
    web_liveness_initial_delay: Count = option(5, "Seconds before the first.")
    web_liveness_failure_threshold: Positive = option(3, "Failures in a row that count.")
    web_liveness_timeout: Positive = option(1, "Seconds that one may take.")
    web_readiness_period: Count = option(0, "Seconds between pings. 0 is every 5 s from the start, with a 5 s timeout.")
    web_readiness_initial_delay: Count = option(20, "Seconds before the first.")
    web_readiness_failure_threshold: Positive = option(3, "Failures in a row that count.")
    web_readiness_timeout: Positive = option(1, "Seconds that one may take.")
    task_liveness_period: Count = option(0, "Seconds between checks that its processes run. 0 is no probe.")
    task_liveness_initial_delay: Count = option(5, "Seconds before the first.")
    task_liveness_failure_threshold: Positive = option(3, "Failures in a row that count.")
    task_liveness_timeout: Positive = option(1, "Seconds that one may take.")
    task_readiness_period: Count = option(0, "Seconds between checks that the node is ready. 0 is no probe.")
    task_readiness_initial_delay: Count = option(20, "Seconds before the first.")
    task_readiness_failure_threshold: Positive = option(3, "Failures in a row that count.")
    task_readiness_timeout: Positive = option(1, "Seconds that one may take.")
