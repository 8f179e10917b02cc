"""The options for scaling and hardening."""

from .model import Model
from .types import EgressRules, Flag, Peers, Positive, option


class Autoscaling(Model):
    min_replicas: Positive = option(2, "The fewest web pods.")
    max_replicas: Positive = option(5, "The most.")
    cpu_percent: Positive = option(80, "The web container's CPU use to aim at, as a share of its request.")


class NetworkPolicy(Model):
    ingress_from: Peers = option([], "Who may reach web. By default anyone.")
    egress: EgressRules | None = option(
        None, "What web, task, backups and job pods may reach beyond the stack. By default anything."
    )
    api_server: Peers = option([], "The API server's addresses. By default any, on ports 443 and 6443.")


class ProductionOptions(Model):
    """The part of `spec.gitops` that is about scaling and hardening."""

    autoscaling: Autoscaling | None = option(None, "Scale web by its CPU use.")
    network_policy: NetworkPolicy | None = option(None, "Allow only the stack's own flows.")
    read_only_root: Flag = option(False, "Make every container's root filesystem read-only.")
    projects_volume_init: Flag = option(
        False, "Hand the projects claim over as root. Needed only where `fsGroup` has no effect."
    )
