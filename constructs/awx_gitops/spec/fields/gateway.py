"""The options for the Gateway API, cert-manager and Prometheus."""

from typing import Annotated

from .model import Model
from .types import Count, Flag, Host, Labels, Name, OneOf, Percent, Positive, ShortName, Text, Url, matching, option

# Prometheus takes each unit once, the largest first.
Interval = Annotated[Text, matching(r"(?=.*[1-9])(?:\d+h)?(?:\d+m)?(?:\d+s)?", "a duration such as 30s or 1m30s")]


class HttpRoute(Model):
    gateway: Name = option(..., "The name of the Gateway that the HTTPRoute attaches to.")
    gateway_namespace: ShortName | None = option(None, "The namespace of the Gateway. By default it is the stack's.")
    listener: Name | None = option(
        None, "The listener of the Gateway to attach to. By default the route attaches to every listener that fits."
    )
    hostnames: list[Host] = option([], "The public host names of AWX. By default the listener's host name applies.")
    timeouts: Flag = option(
        True,
        "Whether the HTTPRoute sets request timeouts. Turn this off on GKE, whose Gateway rejects them, "
        "and where the Gateway API is older than 1.2.",
    )


class Certificate(Model):
    issuer: Name = option(..., "The name of the cert-manager issuer that signs the certificates.")
    issuer_kind: Annotated[str, OneOf("ClusterIssuer", "Issuer")] = option(
        "ClusterIssuer", "The kind of the cert-manager issuer. An `Issuer` must be in the stack's namespace."
    )
    secret: Name | None = option(
        None, "The Secret that receives the certificate for hosts that name no Secret. By default it is `<name>-tls`."
    )


class Monitoring(Model):
    credentials_secret: Name = option(
        ..., "The Secret with the `username` and `password` of an AWX system auditor, which Prometheus logs in as."
    )
    interval: Interval = option("60s", "How often Prometheus reads AWX's metrics.")
    labels: Labels = option(
        {}, "Labels for the ServiceMonitor and the PrometheusRule, so that your Prometheus selects them."
    )
    backup_max_age_hours: Positive = option(26, "Alert when no scheduled backup has succeeded for this many hours.")
    setup_max_minutes: Count = option(30, "Alert when a setup Job has been running for this many minutes.")
    restore_max_minutes: Count = option(
        30, "Alert when a restore, import or database upgrade has been running for this many minutes."
    )
    verify_max_age_hours: Positive = option(
        192, "Alert when `backup.verify` is set, and no verification has succeeded for this many hours."
    )
    claim_max_percent: Percent = option(85, "Alert when one of the stack's claims is fuller than this percentage.")
    manual_url: Url | None = option(
        None, "The address at which your copy of awx-gitops shows its `docs` folder. Each alert links to a page in it."
    )


class GatewayOptions(Model):
    """The part of `spec.gitops` that is about exposure and monitoring."""

    http_route: HttpRoute | None = option(None, "Expose AWX with an HTTPRoute that attaches to your Gateway.")
    certificate: Certificate | None = option(None, "Have cert-manager issue certificates for AWX's public host names.")
    monitoring: Monitoring | None = option(None, "Add a ServiceMonitor and alert rules for the Prometheus operator.")
