"""A ServiceMonitor and alert rules for the Prometheus operator."""

from ..objects.manifests import manifest
from ..objects.names import INSTANCE_LABEL
from ..problems import Json
from ..spec.fields.gateway import Monitoring
from ..spec.stack import Stack
from .service import service_port

_API = "monitoring.coreos.com/v1"


def _alert(name: str, expression: str, summary: str) -> Json:
    return {
        "alert": name,
        "expr": expression,
        "for": "5m",
        "labels": {"severity": "warning"},
        "annotations": {"summary": summary},
    }


def _alerts(stack: Stack, options: Monitoring) -> list[Json]:
    """They read kube-state-metrics."""
    setup = f'{{namespace="{stack.namespace}",job_name=~"{stack.name}-(setup|secrets)-[0-9a-f]+"}}'
    backup = f'{{namespace="{stack.namespace}",cronjob="{stack.name}-backup"}}'
    # Until a first backup succeeds, its age is the CronJob's own.
    last_backup = f"kube_cronjob_status_last_successful_time{backup} or kube_cronjob_created{backup}"
    where = f"{stack.namespace}/{stack.name}"
    return [
        _alert(
            "AwxSetupStuck",
            f"time() - kube_job_status_start_time{setup} > {options.setup_max_minutes * 60}"
            f" unless kube_job_status_succeeded{setup} > 0",
            f"A setup Job of {where} has not finished. Its log says what it waits for.",
        ),
        _alert(
            "AwxBackupStale",
            f"time() - ({last_backup}) > {options.backup_max_age_hours * 3600}",
            f"No backup of {where} has succeeded for {options.backup_max_age_hours} hours.",
        ),
    ]


def monitoring(stack: Stack) -> list[Json]:
    options = stack.spec.gitops.monitoring
    if not options:
        return []
    endpoint = {
        "port": service_port(stack)["name"],
        "path": f"{stack.base_path}/api/v2/metrics/",
        "params": {"format": ["txt"]},
        "interval": options.interval,
        "basicAuth": {key: {"name": options.credentials_secret, "key": key} for key in ("username", "password")},
    }
    if stack.tls_in_pod:  # Prometheus dials the pod's address, which the certificate does not name.
        endpoint |= {"port": "https", "scheme": "https", "tlsConfig": {"insecureSkipVerify": True}}
    monitor = {"selector": {"matchLabels": {INSTANCE_LABEL: stack.name}}, "endpoints": [endpoint]}
    rules = {"groups": [{"name": f"awx-{stack.name}", "rules": _alerts(stack, options)}]}
    return [
        manifest(stack, _API, "ServiceMonitor", stack.name, labels=options.labels, spec=monitor),
        manifest(stack, _API, "PrometheusRule", stack.name, labels=options.labels, spec=rules),
    ]
