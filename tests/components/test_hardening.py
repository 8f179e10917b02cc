"""The production options of spec.gitops. What needs a server is in cluster/test_production.py."""

import ipaddress
import json

import jsonschema
import pytest
from click.testing import CliRunner

from awx_gitops import synthesize
from awx_gitops.cli import main
from invariants import assert_restricted
from support import ROOT, containers, from_file, from_spec, load_yaml, run_settings

MESH = {
    "apiVersion": "awx.ansible.com/v1alpha1",
    "kind": "AWXMeshIngress",
    "metadata": {"name": "hop"},
    "spec": {"deployment_name": "awx", "external_hostname": "hop.example.com"},
}


def job_pod(result):
    return json.loads(run_settings(result, key="task_settings")["DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE"])


def test_several_replicas_get_a_budget_and_are_spread():
    result = from_spec({"web_replicas": 2})
    budget = result.get("PodDisruptionBudget")["spec"]
    assert (budget["maxUnavailable"], budget["unhealthyPodEvictionPolicy"]) == (1, "AlwaysAllow")
    assert budget["selector"] == result.get("Deployment", "awx-web")["spec"]["selector"]
    assert result.pod("awx-web")["topologySpreadConstraints"][0]["whenUnsatisfiable"] == "ScheduleAnyway"
    assert "topologySpreadConstraints" not in result.pod("awx-task") and not from_spec().all("PodDisruptionBudget")


def test_an_autoscaler_takes_the_count_over():
    result = from_spec({"gitops": {"autoscaling": {"max_replicas": 9}}})
    assert "replicas" not in result.get("Deployment", "awx-web")["spec"]
    assert result.get("HorizontalPodAutoscaler")["spec"]["maxReplicas"] == 9 and result.all("PodDisruptionBudget")
    assert from_spec({"web_resource_requirements": {}, "gitops": {"autoscaling": True}}).refused("needs a CPU request")


def test_cloudnative_pg():
    result = from_file(ROOT / "examples/stacks/cloudnative-pg.yaml")
    assert "Delete=false" in result.get("Cluster")["metadata"]["annotations"]["argocd.argoproj.io/sync-options"]
    assert not result.all("StatefulSet")
    volumes = {volume["name"]: volume.get("secret") for volume in result.pod("awx-web")["volumes"]}
    assert {"key": "dbname", "path": "database"} in volumes["awx-gitops-database"]["items"]
    database = run_settings(result)["DATABASES"]["default"]
    assert database["HOST"] == "awx-db-rw"
    assert database["OPTIONS"] == {"sslmode": "verify-full", "sslrootcert": "/etc/tower/database-ca/ca.crt"}


def test_only_pods_that_call_the_api_have_a_token():
    pods = from_spec({"metrics_utility_enabled": True}, MESH).pods()
    assert {name for name, pod in pods.items() if pod["spec"]["automountServiceAccountToken"]} == {
        "awx-task",
        "awx-setup",
        "awx-secrets",
    }


def test_read_only_roots():
    for template in from_spec({"gitops": {"read_only_root": True}}, MESH).pods().values():
        for container in containers(template["spec"]):
            assert container["securityContext"]["readOnlyRootFilesystem"] is True
            assert "/tmp" in [mount["mountPath"] for mount in container["volumeMounts"]]


def test_job_pods():
    spec = {
        "image_pull_secrets": ["pull"],
        "node_selector": {"a": "b"},
        "gitops": {"job_pods": {"node_selector": {"pool": "jobs"}}},
    }
    pod = job_pod(from_spec(spec))["spec"]
    assert_restricted(pod)
    assert (pod["imagePullSecrets"], pod["nodeSelector"]) == ([{"name": "pull"}], {"pool": "jobs"})
    assert "POD_SPEC" not in from_spec({"gitops": {"job_pods": {"managed": False}}}).config("task_settings")


def test_a_certificate_for_each_secret():
    hosts = [{"hostname": "a.example.com"}, {"hostname": "b.example.com", "tls_secret": "b"}]
    gitops = {"certificate": {"issuer": "ca"}, "http_route": {"gateway": "g", "hostnames": ["c.example.com"]}}
    result = from_spec({"ingress_type": "ingress", "ingress_hosts": hosts, "gitops": gitops})
    issued = {found["spec"]["secretName"]: found["spec"]["dnsNames"] for found in result.all("Certificate")}
    assert issued == {"awx-tls": ["a.example.com", "c.example.com"], "b": ["b.example.com"]}
    assert [entry["secretName"] for entry in result.get("Ingress")["spec"]["tls"]] == ["awx-tls", "b"]
    assert from_spec({"gitops": {"certificate": {"issuer": "ca"}}}).refused("has no name to certify")


def test_an_http_route_under_a_sub_path():
    result = from_spec({"ingress_path": "/awx/", "gitops": {"http_route": {"gateway": "g"}}})
    sockets, rest = result.get("HTTPRoute")["spec"]["rules"]
    assert [match["path"]["value"] for match in sockets["matches"] + rest["matches"]] == [
        "/awx/websocket",
        "/awx/api/websocket",
        "/awx",
    ]
    assert result.get("Service", "awx-service")["spec"]["ports"][0]["appProtocol"] == "kubernetes.io/ws"


def test_a_route_refers_to_its_key():
    result = from_spec({"ingress_type": "route", "route_tls_secret": "tls"})
    assert result.get("Route")["spec"]["tls"]["externalCertificate"] == {"name": "tls"}
    assert result.get("Role", "awx-router")["rules"][0]["resourceNames"] == ["tls"]


def test_monitoring():
    result = from_spec({"gitops": {"monitoring": {"credentials_secret": "auditor", "labels": {"release": "p"}}}})
    monitor = result.get("ServiceMonitor")["spec"]
    (endpoint,) = monitor["endpoints"]
    scraped = [
        service["metadata"]["name"]
        for service in result.all("Service")
        if monitor["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
        and endpoint["port"] in [port.get("name") for port in service["spec"]["ports"]]
    ]
    assert scraped == ["awx-service"] and endpoint["basicAuth"]["password"] == {"name": "auditor", "key": "password"}
    (group,) = result.get("PrometheusRule")["spec"]["groups"]
    assert [rule["alert"] for rule in group["rules"]] == ["AwxSetupStuck", "AwxBackupStale"]


def test_reloader_watches_just_the_secrets_that_a_pod_uses():
    variable = {"name": "A", "valueFrom": {"secretKeyRef": {"name": "sso", "key": "a"}}}
    result = from_spec({"web_extra_env": [variable], "gitops": {"reloader": True}})

    def watched(kind, name):
        return result.get(kind, name)["metadata"]["annotations"]["secret.reloader.stakater.com/reload"].split(",")

    assert watched("StatefulSet", "awx-postgres-15") == ["awx-postgres-configuration"]
    assert set(watched("Deployment", "awx-web")) - set(watched("Deployment", "awx-task")) == {"sso"}


def test_one_registry_moves_every_image(tmp_path):
    text = (ROOT / "examples/stacks/cloudnative-pg.yaml").read_text()
    more = "  bundle_cacert_secret: ca\n  gitops:\n    registry: mirror.example.com:5000/all\n"
    more += "    backup: {schedule: '@daily'}\n"
    (tmp_path / "a.yaml").write_text(text.replace("  gitops:\n", more))
    listed = CliRunner().invoke(main, ["images", str(tmp_path / "a.yaml")]).stdout.splitlines()
    assert listed == [
        "mirror.example.com:5000/all/ansible/awx-ee:24.6.1",
        "mirror.example.com:5000/all/ansible/awx-ee:latest  (floating)",
        "mirror.example.com:5000/all/ansible/awx:24.6.1",
        "mirror.example.com:5000/all/cloudnative-pg/postgresql:15  (floating)",
        "mirror.example.com:5000/all/library/redis:7  (floating)",
        "mirror.example.com:5000/all/sclorg/postgresql-15-c9s:latest  (floating)",
    ]
    output = json.dumps(from_file(tmp_path / "a.yaml").objects)
    assert not any(host in output for host in ("quay.io", "docker.io", "ghcr.io"))


def without_nulls(schema):
    if isinstance(schema, dict):
        return {key: without_nulls(value) for key, value in schema.items() if value is not None}
    return schema


def test_custom_objects_fit_their_upstream_schemas(reference, tmp_path):
    crds = (crd["spec"] for file in (reference / "crds").glob("*.yaml") for crd in load_yaml(file))
    schemas = {
        (f"{c['group']}/{v['name']}", c["names"]["kind"]): v["schema"]["openAPIV3Schema"]
        for c in crds
        for v in c["versions"]
    }
    synthesize(ROOT / "stacks", ROOT / "examples/stacks", out=tmp_path)
    checked = set()
    for found in (found for file in tmp_path.glob("*/*.yaml") for found in load_yaml(file)):
        if schema := schemas.get((found["apiVersion"], found["kind"])):
            jsonschema.Draft4Validator(without_nulls(schema)).validate(found)
            checked.add(found["kind"])
    assert checked == {"Application", "Kustomization", "Route", "HTTPRoute", "Certificate", "ServiceMonitor", "Cluster"}


class Network:
    """Evaluates NetworkPolicies as the Kubernetes documentation defines them. An end is a pod's name or an address."""

    def __init__(self, spec):
        result = from_spec(spec, MESH)
        self.policies = [found["spec"] for found in result.all("NetworkPolicy")]
        self.pods = {name.removeprefix("awx-"): ("awx", t["metadata"]["labels"]) for name, t in result.pods().items()}
        other = from_spec(name="other").pods()["other-web"]["metadata"]["labels"]
        self.pods |= {
            "job": ("awx", job_pod(result)["metadata"]["labels"]),
            "other-awx": ("awx", other),
            "stranger": ("elsewhere", self.pods["task"][1]),
            "gateway": ("ingress", {}),
            "dns": ("kube-system", {}),
        }

    @staticmethod
    def selects(selector, labels):
        expressions = selector.get("matchExpressions", [])
        assert all(expression["operator"] == "In" for expression in expressions)
        return selector.get("matchLabels", {}).items() <= labels.items() and all(
            labels.get(e["key"]) in e["values"] for e in expressions
        )

    def is_peer(self, peer, end):
        if "ipBlock" in peer or end not in self.pods:
            return (
                "ipBlock" in peer
                and end not in self.pods
                and ipaddress.ip_address(end) in ipaddress.ip_network(peer["ipBlock"]["cidr"])
            )
        namespace, labels = self.pods[end]
        in_namespace = namespace == "awx"
        if "namespaceSelector" in peer:
            in_namespace = self.selects(peer["namespaceSelector"], {"kubernetes.io/metadata.name": namespace})
        return in_namespace and self.selects(peer.get("podSelector", {}), labels)

    def lets(self, end, direction, peers_key, other, port):
        namespace, labels = self.pods.get(end, (None, {}))
        policies = [
            p
            for p in self.policies
            if namespace == "awx" and self.selects(p["podSelector"], labels) and direction.title() in p["policyTypes"]
        ]
        return not policies or any(
            ("ports" not in rule or port in [f"{p['port']}/{p['protocol']}" for p in rule["ports"]])
            and (peers_key not in rule or any(self.is_peer(peer, other) for peer in rule[peers_key]))
            for policy in policies
            for rule in policy.get(direction, [])
        )

    def allows(self, source, target, port):
        port = port if isinstance(port, str) else f"{port}/TCP"
        return self.lets(source, "egress", "to", target, port) and self.lets(target, "ingress", "from", source, port)


API, GIT, INTERNET = "192.0.2.1", "198.51.100.1", "203.0.113.1"
NEEDED = [
    ("gateway", "web", 8052),
    ("task", "web", 8052),
    ("task", "hop", 27199),
    (INTERNET, "hop", 27199),
    *((pod, "postgres-15", 5432) for pod in ("web", "task", "setup", "secrets", "backup")),
    *((pod, API, port) for pod in ("task", "setup", "secrets") for port in (443, 6443)),
    *((pod, "dns", port) for pod in ("web", "task", "setup", "secrets", "backup", "job") for port in ("53/UDP", 53)),
    *((pod, GIT, 22) for pod in ("web", "task", "job")),
]
ALWAYS_DENIED = [
    *((pod, "postgres-15", 5432) for pod in ("job", "hop", "other-awx", "stranger", "gateway", INTERNET)),
    *((source, target, 8052) for source in ("gateway", "job", "web") for target in ("task", "setup", "job")),
    ("gateway", "web", 8050),
    ("postgres-15", INTERNET, 443),
    ("hop", INTERNET, 443),
    ("setup", GIT, 22),
]
DENIED_WHEN_NARROWED = [
    ("stranger", "web", 8052),
    (INTERNET, "web", 8052),
    ("job", "web", 8052),
    ("job", API, 6443),
    ("web", API, 443),
    *((pod, INTERNET, 443) for pod in ("web", "task", "job", "setup")),
]
NARROW = {
    "ingress_from": [{"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "ingress"}}}],
    "egress": [{"to": [{"ipBlock": {"cidr": "198.51.100.0/24"}}]}],
    "api_server": [{"ipBlock": {"cidr": f"{API}/32"}}],
}


@pytest.mark.parametrize("options", [True, NARROW], ids=["default", "narrowed"])
def test_network_policies_allow_just_the_real_flows(options):
    network = Network({"gitops": {"network_policy": options, "backup": {"schedule": "@daily"}}})
    assert [flow for flow in NEEDED if not network.allows(*flow)] == []
    assert [flow for flow in ALWAYS_DENIED if network.allows(*flow)] == []
    assert [flow for flow in DENIED_WHEN_NARROWED if network.allows(*flow) == (options is NARROW)] == []


def test_an_external_database_is_reached_on_its_port():
    network = Network({"gitops": {"network_policy": NARROW, "database": {"host": "db", "port": 6432}}})
    assert network.allows("web", INTERNET, 6432) and network.allows("setup", INTERNET, 6432)
    assert not network.allows("job", INTERNET, 6432) and not network.allows("web", INTERNET, 5432)
