"""An AWX that is busy and talks to the outside, for the tests of clones."""

from harness.cluster import Namespace
from harness.stack import Stack

# What AWX reaches on each port of the listener.
PORTS = {"logs": 8001, "notification": 8002, "node": 8003, "cluster": 8004, "analytics": 8005}
_LISTEN = f"""
import select, socket
servers = {{socket.create_server(("", port)): what for what, port in {PORTS}.items()}}
while True:
    for server in select.select(servers, [], [])[0]:
        server.accept()[0].close()
        print("reached:", servers[server], flush=True)
"""
# Through AWX's own models. It takes `host` and `ports`.
ON_REAL_AWX = """
from awx.main.models import *
from django.conf import settings
from django.utils.timezone import now

def url(what):
    return f"http://{host}:{ports[what]}"

def credential(namespace, **inputs):
    kind = CredentialType.objects.get(namespace=namespace)
    return Credential.objects.create(name=namespace, credential_type=kind, inputs=inputs)

# AWX refuses some changes while it knows of no task pod.
Instance.objects.bulk_create([Instance(hostname="task", uuid="task", node_type="control", node_state="ready")])
organization = Organization.objects.create(name="Production")
token = credential("github_token", token="token")
workflow = WorkflowJobTemplate.objects.create(
    name="Deploy", organization=organization, webhook_service="github", webhook_credential=token
)
rule = f"DTSTART:{now():%Y%m%dT%H%M%SZ} RRULE:FREQ=MINUTELY;INTERVAL=1"
Schedule.objects.create(name="Every minute", unified_job_template=workflow, rrule=rule)
pager = NotificationTemplate.objects.create(
    name="Pager", organization=organization, notification_type="webhook",
    notification_configuration={
        "url": url("notification"), "http_method": "POST", "headers": {}, "username": "", "password": "",
        "disable_ssl_verification": False,
    },
)
for owner in (workflow, organization):
    for event in ("started", "success", "error", "approvals"):
        getattr(owner, f"notification_templates_{event}").add(pager)
for status in ("successful", "pending", "running"):
    job = workflow.create_unified_job()
    WorkflowJob.objects.filter(id=job.id).update(status=status, webhook_credential=token)
UnifiedJobTemplate.objects.filter(id=workflow.id).update(current_job=job.id)
UnifiedJob.objects.filter(id=WorkflowApproval.objects.create(name="Sure?").id).update(status="pending")

hop, far = Instance.objects.bulk_create(
    Instance(hostname=name, uuid=name, node_type=kind, node_state="ready")
    for name, kind in (("hop", "hop"), ("far", "execution"))
)
(address,) = ReceptorAddress.objects.bulk_create(
    [ReceptorAddress(instance=hop, address=host, port=ports["node"], canonical=True, peers_from_control_nodes=True)]
)
InstanceLink.objects.bulk_create([InstanceLink(source=far, target=address)])
InstanceGroup.objects.create(name="plant").instances.add(far)
cluster = credential("kubernetes_bearer_token", host=url("cluster"), bearer_token="token", verify_ssl=False)
InstanceGroup.objects.create(name="other-cluster", is_container_group=True, credential=cluster)
for name, pod in (("other-namespace", "metadata:\\n  namespace: production"), ("here", "spec: {}")):
    InstanceGroup.objects.create(name=name, is_container_group=True, pod_spec_override=pod)

settings.TOWER_URL_BASE = "https://production.example.com"
settings.LOG_AGGREGATOR_HOST, settings.LOG_AGGREGATOR_PORT = host, ports["logs"]
settings.LOG_AGGREGATOR_TYPE, settings.LOG_AGGREGATOR_PROTOCOL, settings.LOG_AGGREGATOR_LEVEL = "other", "tcp", "DEBUG"
settings.AUTOMATION_ANALYTICS_URL = url("analytics")
settings.REDHAT_USERNAME, settings.REDHAT_PASSWORD = "production", "password"
settings.LOG_AGGREGATOR_ENABLED = settings.INSIGHTS_TRACKING_STATE = True
"""
# The stand-in lacks most of AWX's tables, so this also adds the columns that a clone changes.
_ON_STAND_IN = """
ALTER TABLE conf_setting ADD IF NOT EXISTS created timestamptz, ADD IF NOT EXISTS modified timestamptz;
ALTER TABLE main_instancegroup ADD IF NOT EXISTS credential_id integer;
ALTER TABLE main_unifiedjob ADD IF NOT EXISTS name text DEFAULT 'Deploy', ADD IF NOT EXISTS failed boolean,
    ADD IF NOT EXISTS cancel_flag boolean, ADD IF NOT EXISTS canceled_on timestamptz, ADD IF NOT EXISTS start_args text;
ALTER TABLE main_unifiedjobtemplate ADD IF NOT EXISTS name text DEFAULT 'Deploy', ADD IF NOT EXISTS status text,
    ADD IF NOT EXISTS current_job_id integer, ADD IF NOT EXISTS next_job_run timestamptz,
    ADD IF NOT EXISTS next_schedule_id integer;
CREATE TABLE main_schedule (id serial, name text, enabled boolean, next_run timestamptz);
CREATE TABLE main_notificationtemplate (id serial PRIMARY KEY, name text);
CREATE TABLE main_organization_notification_templates_error (
    notificationtemplate_id integer REFERENCES main_notificationtemplate
);
CREATE TABLE main_jobtemplate (unifiedjobtemplate_ptr_id integer, webhook_credential_id integer);
CREATE TABLE main_workflowjobtemplate (LIKE main_jobtemplate);
CREATE TABLE main_job (webhook_credential_id integer);
CREATE TABLE main_workflowjob (LIKE main_job);

INSERT INTO main_schedule VALUES (1, 'Every minute', true, now());
INSERT INTO main_notificationtemplate VALUES (1, 'Pager');
INSERT INTO main_organization_notification_templates_error VALUES (1);
INSERT INTO main_unifiedjobtemplate (id, fields) VALUES (1, '{}');
INSERT INTO main_workflowjobtemplate VALUES (1, 1);
INSERT INTO main_workflowjob VALUES (1);
INSERT INTO main_unifiedjob (template_id, status, controller_node, execution_node, job_explanation, extra_vars, stdout)
    SELECT 1, unnest('{successful,pending,running,waiting}'::text[]), '', '', '', '{}', '';
INSERT INTO main_instancegroup (name, is_container_group, credential_id, pod_spec_override) VALUES
    ('other-cluster', true, 1, ''), ('other-namespace', true, NULL, 'metadata: {namespace: production}'),
    ('here', true, NULL, 'spec: {}');
INSERT INTO conf_setting (key, value) VALUES
    ('INSTALL_UUID', '"11111111-1111-4111-8111-111111111111"'), ('LOG_AGGREGATOR_ENABLED', 'true'),
    ('INSIGHTS_TRACKING_STATE', 'true'), ('REDHAT_USERNAME', '"production"');
"""
_NODES_ON_STAND_IN = """
from awx.main.models import Instance, ReceptorAddress
Instance.objects.create(hostname="far", node_type="execution")
ReceptorAddress.objects.create(instance=Instance.objects.create(hostname="hop", node_type="hop"), address="hop")
"""


def start_listener(namespace: Namespace) -> None:
    """The Service `outside`, whose pod logs each connection."""
    container = {
        "name": "outside",
        "image": namespace.cluster.images.awx,
        "command": ["awx-python", "-c", _LISTEN],
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }
    identity = {"runAsNonRoot": True, "runAsUser": 1000, "seccompProfile": {"type": "RuntimeDefault"}}
    pod = {"terminationGracePeriodSeconds": 1, "securityContext": identity, "containers": [container]}
    service = {"selector": {"app": "outside"}, "ports": [{"name": n, "port": port} for n, port in PORTS.items()]}
    header = {"apiVersion": "v1", "metadata": {"name": "outside", "labels": {"app": "outside"}}}
    namespace.apply(header | {"kind": "Pod", "spec": pod}, header | {"kind": "Service", "spec": service})
    namespace.ready_pod("app=outside")


def reached(namespace: Namespace) -> list[str]:
    return [line.split()[1] for line in namespace.logs("app=outside").splitlines() if line.startswith("reached:")]


def make_busy(stack: Stack) -> None:
    """The stack must have no task pod, which would finish the jobs."""
    if stack.namespace.cluster.images.real_awx:
        start_listener(stack.namespace)
        stack.awx.python(ON_REAL_AWX, host=f"outside.{stack.namespace.name}.svc", ports=PORTS)
    else:
        stack.awx.python(_NODES_ON_STAND_IN)
        stack.awx.database.sql(_ON_STAND_IN)
