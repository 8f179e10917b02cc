"""Checks that the namespace's NetworkPolicies, written for the operator's pods, will let the stack's pods work."""

from ...components.openings import unmet_needs
from ...kube.names import INSTANCE_LABEL
from ...kube.network_policies import is_policy
from ...kube.objects import name_of
from ...problems import Json
from ...spec.stack import Stack
from .install import Install


def policy_blockers(install: Install, stack: Stack, wanted: list[Json]) -> list[str]:
    if stack.spec.gitops.network_policy:
        return []
    # The stack's own will replace those of the same name.
    here = (obj for obj in (*install.objects, *wanted) if obj["metadata"].get("namespace") == stack.namespace)
    policies = {name_of(obj): obj for obj in here if is_policy(obj)}
    if not (unmet := unmet_needs(stack, wanted, list(policies.values()))):
        return []
    names = sorted({name_of(policy) for _, closing in unmet for policy in closing})
    lacking = ", ".join(dict.fromkeys(need.what for need, _ in unmet))
    return [
        f"The NetworkPolicy {' and '.join(names)} would keep the stack's pods from {lacking}, which AWX needs. "
        f"Do one of these:\n"
        f"Copy the namespace's policies into {stack.source.locate(()).file}. The stack then adds what its pods lack.\n"
        "Add `gitops: {network_policy: true}` under its spec, which gives every pod a policy.\n"
        f"Allow those connections for pods with the label {INSTANCE_LABEL}: {stack.name}."
    ]
