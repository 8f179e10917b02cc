"""Uses every public Python name of the release. Never edit it: it stands for the programs that users wrote."""

from cdk8s import ApiObject, App, Chart, JsonPatch

from awx_gitops import Awx, AwxSpec, SpecError, load_stack, synthesize

PARTS = "config secrets postgres projects setup backup restore web task service ingress mesh metrics network"
PARTS += " monitoring extras"

app = App(outdir="own")
chart = Chart(app, "automation", namespace="automation")
spec = AwxSpec(web_replicas="2", no_log=True, gitops={"read_only_root": True})
live = Awx(chart, "first", spec=spec, name="live", namespace="live")
live.web.add_json_patch(JsonPatch.add("/spec/minReadySeconds", 10))
live.task.add_json_patch(JsonPatch.add("/metadata/annotations", {"example.com/patched": "yes"}), kind="Role")
ApiObject.of(live.service.node.children[0]).add_json_patch(JsonPatch.add("/spec/sessionAffinity", "ClientIP"))
assert all(getattr(live, part).node.id == part for part in PARTS.split())
assert "no_log" in live.warnings[0]
Awx(chart, "plain")
Awx(chart, "from-file", stack=load_stack("stacks/awx.yaml"))
app.synth()

synthesize("stacks/awx.yaml", "stacks/production", out="chosen")
try:
    AwxSpec(replica=1)
except SpecError as error:
    print(error)
