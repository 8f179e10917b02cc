"""AWX in a Chart of your own, with a nightly check wired to it. Run it with `python examples/own_chart.py`."""

from awx_gitops import Awx, AwxSpec  # isort: skip - before cdk8s, it quiets jsii's banner on an old Node

from cdk8s import ApiObject, App, Chart, JsonPatch
from constructs import Construct


class LoginCheck(Construct):
    """A CronJob that fails if AWX's admin cannot log in."""

    def __init__(self, scope: Construct, id: str, *, awx: Awx) -> None:
        super().__init__(scope, id)
        password = {"secretKeyRef": {"name": awx.secret_names["admin"], "key": "password"}}
        container = {
            "name": "check",
            "image": "docker.io/curlimages/curl:8.11.1",
            "args": ["--fail", "--variable", "%PASSWORD", "--expand-user", "admin:{{PASSWORD}}"]
            + [f"http://{awx.service_name}:{awx.service_port}/api/v2/me/"],
            "env": [{"name": "PASSWORD", "valueFrom": password}],
        }
        template = {"spec": {"restartPolicy": "Never", "containers": [container]}}
        cron_job = ApiObject(self, "cron-job", api_version="batch/v1", kind="CronJob")
        cron_job.add_json_patch(
            JsonPatch.add("/spec", {"schedule": "@daily", "jobTemplate": {"spec": {"template": template}}})
        )
        self.node.add_dependency(awx)


class Automation(Chart):
    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id, namespace="automation", labels={"example.com/team": "platform"})

        Awx(self, "staging", spec=AwxSpec(create_preload_data=False))

        spec = AwxSpec(web_replicas=2, ingress_type="Ingress", hostname="awx.example.com", gitops={"backup": True})
        live = Awx(self, "live", spec=spec, backups={"before-cleanup": {}})
        live.web.add_json_patch(JsonPatch.add("/spec/minReadySeconds", 10))

        LoginCheck(self, "login-check", awx=live)


app = App()
Automation(app, "automation")
app.synth()
