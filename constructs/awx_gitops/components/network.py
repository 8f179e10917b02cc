"""NetworkPolicies that allow just the stack's own flows: one policy for each role of pod."""

from ..objects.manifests import compact, manifest
from ..objects.names import HTTP_PORT, HTTPS_PORT, INSTANCE_LABEL, MESH_PORT, ROLE_LABEL
from ..problems import Json
from ..spec.resolving.database import PORT
from ..spec.stack import Stack

_DATABASE_CLIENTS = ("web", "task", "maintenance", "transfer")
_ANYWHERE = [{"to": [{"ipBlock": {"cidr": "0.0.0.0/0"}}, {"ipBlock": {"cidr": "::/0"}}, {"namespaceSelector": {}}]}]


def _ports(*numbers: int, protocol: str = "TCP") -> list[Json]:
    return [{"port": number, "protocol": protocol} for number in numbers]


def _pods(stack: Stack, *roles: str) -> Json:
    return {
        "matchLabels": {INSTANCE_LABEL: stack.name},
        "matchExpressions": [{"key": ROLE_LABEL, "operator": "In", "values": list(roles)}],
    }


def network(stack: Stack) -> list[Json]:
    options = stack.spec.gitops.network_policy
    if not options:
        return []

    def peers(*roles: str) -> list[Json]:
        return [{"podSelector": _pods(stack, *roles)}]

    # Resolvers differ too much to name: some run on the node. OpenShift's listens on 5353.
    dns_ports = (53, 5353) if stack.openshift else (53,)
    dns = {"ports": _ports(*dns_ports, protocol="UDP") + _ports(*dns_ports)}
    api = compact({"to": options.api_server, "ports": _ports(443, 6443)})
    database = {"ports": _ports(stack.database.port or PORT)}
    if stack.database.managed:
        database["to"] = peers("database")
    elif not stack.database.port:
        stack.warn(
            "gitops.network_policy",
            f"allows the database's usual port, {PORT}; for another set gitops.database.port",
        )
    outside = _ANYWHERE if options.egress is None else options.egress
    web_ports = _ports(HTTP_PORT, *([HTTPS_PORT] if stack.tls_in_pod else ()))
    to_web = {"to": peers("web"), "ports": _ports(HTTP_PORT)}
    to_mesh = [{"to": peers("mesh"), "ports": _ports(MESH_PORT)}] if stack.meshes else []

    flows: dict[str, tuple[list[Json], list[Json]]] = {
        "web": (
            [
                compact({"from": options.ingress_from, "ports": web_ports}),
                {"from": peers("task"), "ports": _ports(HTTP_PORT)},
            ],
            [dns, database, *outside],
        ),
        "task": ([], [dns, database, api, to_web, *to_mesh, *outside]),
        "maintenance": ([], [dns, database, api]),
        "transfer": ([], [dns, database, api, *outside]),
        "job": ([], [dns, *outside]),
    }
    if stack.database.managed:
        flows["database"] = ([{"from": peers(*_DATABASE_CLIENTS), "ports": _ports(PORT)}], [])
    if stack.meshes:
        asks_for_host = any(not mesh.spec.external_hostname for mesh in stack.meshes)
        flows["mesh"] = ([{"ports": _ports(MESH_PORT)}], [dns, api] if asks_for_host else [])
    return [
        manifest(
            stack,
            "networking.k8s.io/v1",
            "NetworkPolicy",
            f"{stack.name}-{role}",
            spec=compact(
                {
                    "podSelector": _pods(stack, role),
                    "policyTypes": ["Ingress", "Egress"],
                    "ingress": ingress,
                    "egress": egress,
                }
            ),
        )
        for role, (ingress, egress) in flows.items()
    ]
