"""Lets the stack's pods through NetworkPolicies that the user wrote for the operator's pods.

Policies only add to each other, so each opening leaves what the user allows and denies for other pods as it is.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from ..kube.names import INSTANCE_LABEL, NAME_LABEL, ROLE_LABEL
from ..kube.network_policies import Connection, Direction, Labels, blocking, is_policy
from ..kube.secrets import readable_values
from ..kube.workloads import pod_template
from ..pods.manifests import manifest
from ..pods.readers import BACKUP_ROLE, LIST_ROLE, VERIFY_ROLE
from ..problems import Json
from ..spec.fields.backup import S3
from ..spec.fields.production import NetworkPolicy
from ..spec.resolving.database import PORT
from ..spec.stack import Stack
from .network import dns_rule, external_database_rules, pods_of, ports

_CALL_THE_STACK = ("maintenance", "transfer", "content", BACKUP_ROLE)
_AWX = ("web", "task")
_READERS = (VERIFY_ROLE, LIST_ROLE)


class Need(NamedTuple):
    """A connection of some pod, with the rules that would allow it."""

    pod: Labels
    direction: Direction
    what: str
    connection: Connection
    rules: list[Json]


def _port_of(url: str) -> int:
    try:
        parts = urlsplit(url if "//" in url else f"//{url}")
        return parts.port or (80 if parts.scheme == "http" else 443)
    except ValueError:  # A placeholder.
        return 443


def _outside(stack: Stack, role: str) -> Iterator[tuple[str, int]]:
    """What the Jobs of a role call beyond the stack, and on which port."""
    spec, backups = stack.spec, stack.backups
    buckets = [backups.scheduled] if isinstance(backups.scheduled, S3) else []
    if backups.restore and role != BACKUP_ROLE:
        buckets += backups.restore.repositories
    for bucket in buckets if role not in ("maintenance", "content") else ():
        yield "the backups' bucket", _port_of(bucket.endpoint)
        if proxy := spec.http_proxy if bucket.endpoint.startswith("http:") else spec.https_proxy:
            yield "the proxy", _port_of(proxy)
    if role == "transfer" and spec.old_postgres_configuration_secret:
        secret = stack.given_secret(spec.old_postgres_configuration_secret)
        port = ((readable_values(secret.data) if secret else None) or {}).get("port", "").strip()
        yield "the database to import", int(port) if port.isdecimal() else PORT


def _needs_of(stack: Stack, pod: Labels, servers: list[Labels]) -> Iterator[Need]:
    role, defaults = pod[ROLE_LABEL], NetworkPolicy()
    outside = list(_outside(stack, role))
    if outside or role in _CALL_THE_STACK:
        yield Need(pod, "Egress", "DNS", Connection((53, 5353), "a host or pod", "UDP"), [dns_rule(stack)])
    for what, port in outside:
        yield Need(pod, "Egress", what, Connection((port,), "a host or pod"), [{"ports": ports(port)}])
    if role not in _CALL_THE_STACK:
        return
    api = tuple(defaults.api_server_ports)
    yield Need(pod, "Egress", "the API server", Connection(api, "a host"), [{"ports": ports(*api)}])
    if not stack.database.managed:
        external = Connection((stack.database.port or PORT,), "a host or pod")
        yield Need(pod, "Egress", "the database", external, external_database_rules(stack))
    yield from _to_servers(stack, pod, servers, _CALL_THE_STACK)


def _to_servers(stack: Stack, pod: Labels, servers: list[Labels], roles: tuple[str, ...]) -> Iterator[Need]:
    to_server = {"to": [{"podSelector": pods_of(stack, "database")}], "ports": ports(PORT)}
    from_roles = {"from": [{"podSelector": pods_of(stack, *roles)}], "ports": ports(PORT)}
    for server in servers:
        yield Need(pod, "Egress", "the database", Connection((PORT,), server), [to_server])
        yield Need(server, "Ingress", "the database", Connection((PORT,), pod), [from_roles])


def unmet_needs(stack: Stack, objects: Iterable[Json], policies: list[Json]) -> list[tuple[Need, list[Json]]]:
    """What the policies keep the pods of these objects from reaching, each with the policies that do so."""
    templates = filter(None, map(pod_template, objects))
    pods = [labels for each in templates if ROLE_LABEL in (labels := each.get("metadata", {}).get("labels", {}))]
    servers = [pod for pod in pods if pod[ROLE_LABEL] == "database"]
    jobs = [pod for pod in pods if pod[ROLE_LABEL] in _CALL_THE_STACK]
    # `awx-gitops backup` starts these.
    jobs += [job | {NAME_LABEL: f"{stack.name}-{role}", ROLE_LABEL: role} for job in jobs[:1] for role in _READERS]
    needs = [need for pod in jobs for need in _needs_of(stack, pod, servers)]
    # A server's labels have its version, so a policy that names the old one misses the one that an upgrade makes.
    needs += (need for pod in pods if pod[ROLE_LABEL] in _AWX for need in _to_servers(stack, pod, servers, _AWX))
    return [
        (need, closing) for need in needs if (closing := blocking(policies, need.pod, need.direction, need.connection))
    ]


def openings(stack: Stack, objects: list[Json]) -> list[Json]:
    """`gitops.network_policy` allows all of these already."""
    here = [each for each in stack.extras if each.data["metadata"].get("namespace") == stack.namespace]
    given = [each for each in here if is_policy(each.data)]
    if stack.spec.gitops.network_policy or not given:
        return []
    unmet = unmet_needs(stack, objects, [each.data for each in given])
    specs: dict[str, Json] = {}
    for need, _ in unmet:
        is_reader = need.pod[ROLE_LABEL] in _READERS
        roles = _READERS if is_reader else (need.pod[ROLE_LABEL],)
        spec = specs.setdefault(roles[0], {"podSelector": pods_of(stack, *roles), "policyTypes": [need.direction]})
        rules = spec.setdefault(need.direction.lower(), [])
        rules += [rule for rule in need.rules if rule not in rules]
    if unmet:
        closing = next(each for each in given if each.data is unmet[0][1][0])
        stack.report.warn(
            closing,
            "spec.podSelector",
            f"keeps the stack's pods from {', '.join(dict.fromkeys(need.what for need, _ in unmet))}, so the stack "
            "gets NetworkPolicies that open those ports to them. To choose the addresses, set gitops.network_policy, "
            f"or allow them yourself for pods with the label {INSTANCE_LABEL}: {stack.name}",
        )
    version = "networking.k8s.io/v1"
    return [
        manifest(stack, version, "NetworkPolicy", f"{stack.name}-{role}", spec=each) for role, each in specs.items()
    ]
