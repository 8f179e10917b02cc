"""Two AWX stacks in one namespace, inside a Chart of your own. Run it with `python examples/own_chart.py`."""

from awx_gitops import Awx, AwxSpec  # isort: skip - before cdk8s, it quiets jsii's banner on an old Node

from cdk8s import App, Chart, JsonPatch
from constructs import Construct


class Automation(Chart):
    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id, namespace="automation", labels={"example.com/team": "platform"})

        Awx(self, "staging", spec=AwxSpec(create_preload_data=False))

        live = Awx(self, "live", spec=AwxSpec(web_replicas=2, ingress_type="Ingress", hostname="awx.example.com"))
        live.web.add_json_patch(JsonPatch.add("/spec/minReadySeconds", 10))


app = App()
Automation(app, "automation")
app.synth()
