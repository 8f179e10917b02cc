"""While a change is held, the old pods go on serving."""

from harness import wait_for
from harness.backups import gitops
from harness.faults import named

from support import INPUTS, load_yaml


def test_old_pods_that_are_evicted_come_back(stack, namespace, images):
    stack.use_image(images.awx_older)
    awx = stack.install()
    old = {part: namespace.ready_pod(named(stack, part)) for part in ("web", "task")}

    (held,) = load_yaml(INPUTS / "changes/old-pods-cannot-return.yaml")
    stack.spec["extra_settings"] = held["spec"]["extra_settings"]
    gitops(stack).update(held["spec"]["gitops"])
    stack.use_image(images.awx_newer)
    stack.apply()
    namespace.wait_for_log(named(stack, "setup"), "the migration is held")
    namespace.kubectl("delete", "pods", *old.values(), "--wait=false")

    for part, gone in old.items():
        pod = namespace.ready_pod(named(stack, part), awx.patience)
        assert pod != gone and images.awx_older in [c["image"] for c in namespace.get("pod", pod)["spec"]["containers"]]
    wait_for(awx.answers, "the old web pod to serve")
    assert awx.can_log_in()
    assert "MAX_PAGE_SIZE" not in awx.exec("cat", "/etc/tower/settings.py")
