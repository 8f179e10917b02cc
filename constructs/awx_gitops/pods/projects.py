"""Mounts the volume that holds project checkouts."""

from ..spec.stack import Stack
from .pod import Pod
from .security import AS_ROOT
from .volumes import Mount, claim_volume, empty_dir

PROJECTS = "/var/lib/awx/projects"
GROUP = 1000
_CHECK = (
    f"[ -w {PROJECTS} ] || {{ echo 'AWX cannot write to the projects claim. Give it to group {GROUP}, or set "
    "gitops.projects_volume_init: true.' | tee /dev/termination-log; exit 1; }"
)


def projects_mount(stack: Stack) -> Mount:
    name = f"{stack.name}-projects"
    if stack.projects_claim:
        return Mount(claim_volume(name, stack.projects_claim), PROJECTS)
    return empty_dir(name, PROJECTS)


def prepare_projects(pod: Pod) -> None:
    stack = pod.stack
    if not stack.projects_claim or stack.openshift:
        return
    pod.own_volumes(GROUP)
    as_root = stack.spec.gitops.projects_volume_init
    hand_over = f"chgrp {pod.context['fsGroup']} {PROJECTS} && chmod g+rwx {PROJECTS}"
    pod.container(
        "init-projects",
        stack.images.init_projects,
        init=True,
        command=["/bin/sh", "-c", hand_over if as_root else _CHECK],
        mounts=[projects_mount(stack)],
        context=AS_ROOT if as_root else None,
    )
