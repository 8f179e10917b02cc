"""The task Deployment: the dispatcher, and receptor, which launches job pods."""

from ..objects.manifests import rule, service_account
from ..pods.availability import disruption_budget
from ..pods.awx_pod import RECEPTOR, AwxPod, receptor_ca, secret_file
from ..pods.django import config_file
from ..pods.pod import field_env
from ..pods.programs import run_program, scripts_volume
from ..pods.projects import projects_mount
from ..pods.volumes import Mount, empty_dir
from ..problems import Json
from ..runtime.options.awx import RECEPTOR_IDENTITY, ReceptorIdentity
from ..spec.stack import Stack

_PRE_STOP = "/var/lib/pre-stop"
# AWX rewrites receptor.conf as peers come and go, so a restarted container must keep it.
_START_RECEPTOR = (
    f'cd {RECEPTOR} && if [ ! -s receptor.conf ]; then sed "s/THIS_NODE/$HOSTNAME/" receptor-default.conf'
    f" > receptor.conf; fi && cd - >/dev/null && exec receptor --config {RECEPTOR}/receptor.conf"
)


def task(stack: Stack) -> list[Json]:
    spec, name = stack.spec, stack.name
    pod = AwxPod(stack, "task")
    drain_mounts: list[Mount] = []
    if spec.termination_grace_period_seconds is not None:
        pod.spec["terminationGracePeriodSeconds"] = spec.termination_grace_period_seconds
        drain_mounts = [
            empty_dir("pre-stop-data", _PRE_STOP),
            Mount(scripts_volume(stack, "pre-stop-scripts", ["drain.sh"]), f"{_PRE_STOP}/scripts"),
        ]

    def drain(part: str) -> Json | None:
        command = ["/bin/sh", f"{_PRE_STOP}/scripts/drain.sh", part]
        return {"preStop": {"exec": {"command": command}}} if drain_mounts else None

    tls = empty_dir(f"{name}-receptor-tls", f"{RECEPTOR}/tls/")
    shared = [
        empty_dir(f"{name}-receptor-config", f"{RECEPTOR}/"),
        secret_file(stack, "work-signing", "work-private-key.pem", f"{RECEPTOR}/work_private_key.pem"),
        empty_dir("receptor-socket", "/var/run/receptor"),
        projects_mount(stack),
        *drain_mounts,
    ]
    run_program(
        pod, "init-receptor", RECEPTOR_IDENTITY, ReceptorIdentity(), init=True, secrets=["receptor-ca"], mounts=[tls]
    )
    pod.user_init()
    pod.redis(drain_mounts, lifecycle=drain("follow"))
    pod.django(
        "task",
        env=[field_env("MY_POD_UID", "metadata.uid")],
        mounts=shared,
        writes=["/var/lib/awx/job_status"],
        context={"privileged": True} if spec.task_privileged else None,
        readinessProbe=pod.probe("readiness", {"exec": {"command": ["/usr/bin/awx-manage", "check_instance_ready"]}}),
        livenessProbe=pod.liveness(),
        lifecycle=drain("lead"),
    )
    default_config = f"{RECEPTOR}/receptor-default.conf"
    pod.container(
        f"{name}-ee",
        stack.images.control_plane_ee,
        args=["/bin/sh", "-c", _START_RECEPTOR],
        env=[field_env("SDB_NOTIFY_HOST", "status.podIP")] if spec.development_mode else (),
        user_env=spec.ee_extra_env,
        mounts=[
            *shared,
            config_file(stack, "default-receptor-config", "receptor_conf", "receptor.conf", default_config),
            tls,
            receptor_ca(stack, "crt"),
        ],
        user_mounts="ee_extra_volume_mounts",
        resources=spec.ee_resource_requirements,
        writes=["/runner", "/home/runner"],
        lifecycle=drain("follow"),
    )
    pod.django("rsyslog", mounts=drain_mounts, lifecycle=drain("follow"))

    rules = [
        rule("pods", "get", "list", "watch", "create", "update", "patch", "delete"),
        rule("pods/log", "get"),
        rule("pods/attach", "create"),
        # AWX makes a pull Secret for each execution environment that has a credential.
        rule("secrets", "get", "create", "delete"),
    ]
    return [
        pod.deployment(),
        *disruption_budget(stack, "task"),
        *service_account(stack, name, rules, spec.service_account_annotations),
    ]
