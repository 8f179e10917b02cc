"""`synth --stdout` as an Argo CD config management plugin."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import yaml
from harness import wait_for
from harness.cluster import run

from support import ROOT

PLUGIN = ROOT / "examples/argocd-plugin.yaml"
DEPLOYMENTS = {"awx-web", "awx-task", "awx-postgres-healer"}


@contextmanager
def plugin_server(folder):
    """Argo CD's real plugin server, with its socket where the lab's repo server looks for one."""
    shutil.copy(PLUGIN, folder / "plugin.yaml")
    outer = Path(os.environ["AWX_GITOPS_LAB_STATE"], "pid").read_text().strip()
    sockets = Path(f"/proc/{outer}/root/run")
    env = os.environ | {"ARGOCD_BINARY_NAME": "argocd-cmp-server", "ARGOCD_PLUGINSOCKFILEPATH": str(sockets)}
    with subprocess.Popen(["argocd", "--config-dir-path", folder], env=env, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for((sockets / "awx-gitops.sock").exists, "the plugin's socket")
            yield
        finally:
            server.kill()  # Its graceful stop waits for the repo server to hang up, which that never does.
            (sockets / "awx-gitops.sock").unlink(missing_ok=True)


def test_argo_cd_synthesizes_through_the_plugin(cluster, make_stack, namespace, tmp_path):
    stack = make_stack(via="argocd")
    stack.spec["idle_deployment"] = True
    stack.synth()
    command = yaml.safe_load(PLUGIN.read_text())["spec"]["generate"]["command"]
    assert list(yaml.safe_load_all(run(*command, cwd=stack.file.parent).stdout)) == stack.objects()
    if not cluster.in_lab:
        return  # Another cluster's repo server would need a sidecar image.

    argo = stack.delivery
    application = yaml.safe_load((stack.folder / "dist/argocd/awx.yaml").read_text())
    plugin = {"name": "awx-gitops", "env": [{"name": "STACK", "value": "awx.yaml"}]}
    application["spec"]["source"] |= {"path": "stacks", "plugin": plugin}
    shutil.rmtree(stack.folder / "dist")
    with plugin_server(tmp_path):
        argo.revision = argo.repository.push()
        argo.home.apply(application)
        argo.wait(600)
        assert namespace.names("deployments") == DEPLOYMENTS

        stack.spec["replica"] = 2
        stack.write()
        argo.repository.push()
        argo.refresh()
        wait_for(
            lambda: "did you mean replicas" in str(argo.application()["status"].get("conditions")), "the error", 400
        )
        assert namespace.names("deployments") == DEPLOYMENTS
