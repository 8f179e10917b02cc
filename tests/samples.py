"""For every field, a value other than its default, and what else must be set for it to matter."""

import random
import re

from awx_gitops import AwxSpec
from support import DATABASE, secret

TOLERATIONS = [{"key": "k", "operator": "Exists"}]
SPREAD = [{"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule"}]
TERM = {"weight": 1, "preference": {"matchExpressions": [{"key": "k", "operator": "Exists"}]}}
AFFINITY = {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [TERM]}}
VOLUMES = [{"name": "extra", "emptyDir": {}}]
OLD_DATABASE = secret("old-db", **DATABASE)

# The first pattern that matches a field's name gives its value.
VALUES = {
    "deployment_type": "tower",
    "additional_labels": ["team"],
    "extra_settings": [{"setting": "MAX_PAGE_SIZE", "value": 7}],
    "postgres_extra_settings": [{"setting": "work_mem", "value": "7MB"}],
    "extra_settings_files": {
        "configmaps": [{"name": "more", "key": "a.py"}],
        "secrets": [{"name": "more", "key": "b.py"}],
    },
    "receptor_log_level": "debug",
    "ee_images": [{"name": "Mine", "image": "r.example.com/ee:1"}],
    "image_pull_secrets": ["one", "two"],
    "old_postgres_configuration_secret": "old-db",
    "pg_dump_suffix": "--no-comments",
    "host_aliases": [{"ip": "192.0.2.1", "hostnames": ["git"]}],
    "postgres_extra_args": ["-c", "work_mem=7MB"],
    "redis_capabilities": ["CHOWN"],
    "service_type": "NodePort",
    "nodeport_port": 30007,
    "loadbalancer_protocol": "https",
    "loadbalancer_ip|external_ipaddress": "192.0.2.7",
    "loadbalancer_class": "example.com/lb",
    "ingress_type": "Ingress",
    "ingress_controller": "contour",
    "ingress_path": "/sub",
    "ingress_path_type": "ImplementationSpecific",
    "ingress_hosts": [{"hostname": "a.example.com", "tls_secret": "tls"}],
    "hostname|route_host|external_hostname": "b.example.com",
    "route_tls_termination_mechanism": "Passthrough",
    "public_base_url|https?_proxy": "https://c.example.com/x",
    "nginx_worker_cpu_affinity": "01",
    "postgres_storage_requirements": {"requests": {"storage": "7Gi"}},
    "projects_storage_access_mode": "ReadWriteOnce",
    "(create_preload_data|postgres_keepalives|.*_manage_replicas)": False,
    ".*(_secure|_enabled|_disabled|_mode|_privileged|_persistence|_volume_init)|idle_deployment": True,
    ".*pull_policy": "Never",
    ".*_version": "77.0.0",
    ".*image": "r.example.com/other",
    ".*_schedule": "7 * * * *",
    ".*(_size|_connections)(?<!storage_size)(?<!claim_size)": 2048,
    ".*_size": "7Gi",
    ".*(annotations|labels|selector)": {"example.com/k": "v"},
    ".*tolerations": TOLERATIONS,
    ".*affinity": AFFINITY,
    ".*topology_spread_constraints": SPREAD,
    ".*resource_requirements": {"requests": {"cpu": "7m"}, "limits": {"cpu": "7"}},
    ".*security_context_settings": {"runAsUser": 7777},
    ".*extra_volumes": VOLUMES,
    ".*extra_volume_mounts": [{"name": "extra", "mountPath": "/extra"}],
    ".*extra_env": [{"name": "EXTRA", "value": "7"}],
    ".*(_command|_args)": ["seven"],
    ".*(replicas|_port|_processes|_seconds|_period|_delay|_threshold|_timeout|_idle|_interval|_count)": 7,
    ".*": "seven",
}
CONTEXTS = {
    "postgres_configuration_secret": {"gitops": {"database": {"mode": "statefulset"}}},
    "pg_dump_suffix": {"old_postgres_configuration_secret": "old-db"},
    "init_container_image.*": {"init_container_extra_commands": "true"},
    "init_container_extra_volume_mounts": {"init_container_extra_commands": "true", "extra_volumes": VOLUMES},
    "postgres_extra_volume_mounts": {"postgres_extra_volumes": VOLUMES},
    ".*extra_volume_mounts": {"extra_volumes": VOLUMES},
    "postgres_init_.*": {"postgres_data_volume_init": True},
    "(init_)?projects_(?!persistence).*": {"projects_persistence": True},
    "nodeport_port": {"service_type": "NodePort"},
    "loadbalancer_.*": {"service_type": "LoadBalancer"},
    "ingress_(?!type).*|hostname": {"ingress_type": "Ingress"},
    "route_tls_termination_mechanism": {"ingress_type": "Route", "route_tls_secret": "tls"},
    "route_.*": {"ingress_type": "Route"},
    "metrics_utility_(?!enabled|console).*": {"metrics_utility_enabled": True},
}


def sample(field):
    return next(value for pattern, value in VALUES.items() if re.fullmatch(pattern, field))


def context(field):
    if probe := re.fullmatch(r"(\w+_(?:liveness|readiness))_(?!period)\w+", field):
        return {f"{probe[1]}_period": 9}
    return next((value for pattern, value in CONTEXTS.items() if re.fullmatch(pattern, field)), {})


IGNORED = [name for name, field in AwxSpec.model_fields.items() if "x-ignored" in (field.json_schema_extra or {})]
# These have one value that a cluster still serves. It is honoured, and any other is refused.
ONE_VALUE = ["ingress_api_version", "route_api_version"]
HONOURED = [name for name in AwxSpec.model_fields if name not in (*IGNORED, *ONE_VALUE, "gitops")]
OPTIONS = {
    "read_only_root": True,
    "reloader": True,
    "network_policy": True,
    "autoscaling": True,
    "platform": "openshift",
    "registry": "mirror.example.com",
    "projects_volume_init": True,
    "http_route": {"gateway": "g", "hostnames": ["d.example.com"]},
    "monitoring": {"credentials_secret": "m"},
    "database": {"mode": "external", "ca_secret": "ca"},
    "backup": {"schedule": "@daily"},
}


def generated_spec(seed):
    rng = random.Random(seed)
    spec = {}
    for field in rng.sample(HONOURED, rng.randint(1, 60)):
        spec |= {field: sample(field)} | context(field)
    if "route_tls_termination_mechanism" in spec:
        spec |= {"ingress_type": "Route", "service_type": "ClusterIP"}
    chosen = {key: OPTIONS[key] for key in rng.sample(sorted(OPTIONS), rng.randint(0, 5))}
    return spec | {"gitops": spec.get("gitops", {}) | chosen}
