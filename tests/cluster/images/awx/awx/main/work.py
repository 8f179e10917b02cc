"""Runs jobs the way AWX does: ansible-runner's stream goes through receptor, to a local worker or to a new pod."""

import json
import shutil
import tempfile
import time
import traceback
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils.timezone import now

from awx.main.models import Credential, ExecutionEnvironment, InstanceGroup, UnifiedJob, UnifiedJobTemplate

RECEPTOR = "/var/run/receptor/receptor.sock"
PROJECTS = Path("/var/lib/awx/projects")


def submit(folder, output, worktype, params, **runner):
    """Return the final status, and add what the playbook printed to `output`."""
    import ansible_runner  # Most tests run no job, and these are slow to import.
    from receptorctl.socket_interface import ReceptorControl

    runner |= {"private_data_dir": folder, "ident": "1", "inventory": "localhost ansible_connection=local"}
    receptor = ReceptorControl(RECEPTOR)
    with tempfile.NamedTemporaryFile() as payload:
        ansible_runner.run(streamer="transmit", _output=payload, envvars=settings.AWX_TASK_ENV, **runner)
        stream = Path(payload.name).read_bytes()
    unit = receptor.submit_work(worktype, stream, params=params, signwork=worktype == "local")["unitid"]
    try:
        status = ansible_runner.run(
            streamer="process",
            quiet=True,
            _input=receptor.get_work_results(unit),
            event_handler=lambda event: output.append(event.get("stdout", "")),
            private_data_dir=folder,
        ).status
        if status == "error":
            output.append(receptor.simple_command(f"work status {unit}")["Detail"])
        return status
    finally:
        receptor.simple_command(f"work release {unit}")


def update_project(project, output):
    git = {"repo": project.fields["scm_url"], "dest": str(PROJECTS / str(project.pk)), "accept_hostkey": True}
    play = {"hosts": "all", "gather_facts": False, "tasks": [{"git": git}]}
    key = {}
    if credential := project.fields.get("credential"):
        key["ssh_key"] = Credential.objects.get(pk=credential).get_input("ssh_key_data")
    with tempfile.TemporaryDirectory() as folder:
        return submit(
            folder, output, "local", {"params": f"--private-data-dir={folder}-worker"}, playbook=[play], **key
        )


def pod_for(job):
    """The group's spec over the default. Maps are merged, and lists replaced."""
    chosen = job.template.unifiedjobtemplateinstancegroupmembership_set.first()
    group = chosen.instancegroup if chosen else InstanceGroup.objects.get(name="default")
    UnifiedJob.objects.filter(pk=job.pk).update(instance_group=group)
    own = json.loads(group.pod_spec_override or "{}")
    metadata = {"namespace": settings.AWX_CONTAINER_GROUP_DEFAULT_NAMESPACE, **own.get("metadata", {})}
    metadata["name"] = f"automation-job-{job.pk}"
    metadata.setdefault("labels", {})["ansible-awx-job-id"] = str(job.pk)
    spec = {"serviceAccountName": "default", "automountServiceAccountToken": False, "containers": [{"name": "worker"}]}
    spec |= own.get("spec", {})
    worker = spec["containers"][0]
    worker["image"] = ExecutionEnvironment.objects.filter(managed=False).first().image
    worker["args"] = ["ansible-runner", "worker", "--private-data-dir=/runner"]
    if seconds := settings.AWX_RUNNER_KEEPALIVE_SECONDS:
        worker.setdefault("env", []).append({"name": "ANSIBLE_RUNNER_KEEPALIVE_SECONDS", "value": str(seconds)})
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def run_playbook(job, output):
    project = UnifiedJobTemplate.objects.get(pk=job.template.fields["project"])
    checkout = PROJECTS / str(project.pk)
    if not checkout.exists() and update_project(project, output) != "successful":
        return "error"
    params = {"secret_kube_pod": json.dumps(pod_for(job)), "pod_pending_timeout": "5m"}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(checkout, Path(folder, "project"), ignore=shutil.ignore_patterns(".git"))
        playbook = job.template.fields["playbook"]
        return submit(folder, output, "kubernetes-incluster-auth", params, playbook=playbook, extravars=job.extra_vars)


def run(job):
    output = []
    try:
        status = (
            run_playbook(job, output) if "playbook" in job.template.fields else update_project(job.template, output)
        )
    except Exception:
        status = "error"
        output.append(traceback.format_exc())
    while True:
        connection.close()
        try:
            running = UnifiedJob.objects.filter(pk=job.pk, status="running")
            running.update(status=status, stdout="\n".join(output), finished=now())
            return connection.close()
        except Error:
            time.sleep(1)
