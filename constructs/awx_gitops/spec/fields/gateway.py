"""The options for the Gateway API, cert-manager and Prometheus."""

from typing import Annotated

from .model import Model
from .types import Count, Duration, Host, Labels, Name, OneOf, Positive, ShortName, option


class HttpRoute(Model):
    gateway: Name = option(..., "The Gateway to attach to.")
    gateway_namespace: ShortName | None = option(None, "Its namespace. By default the stack's.")
    listener: Name | None = option(None, "One of its listeners. By default all that fit.")
    hostnames: list[Host] = option([], "The public names. By default the listener's.")


class Certificate(Model):
    issuer: Name = option(..., "The cert-manager issuer.")
    issuer_kind: Annotated[str, OneOf("ClusterIssuer", "Issuer")] = option("ClusterIssuer", "Its kind.")
    secret: Name | None = option(None, "The Secret for hosts that name none. By default `<name>-tls`.")


class Monitoring(Model):
    credentials_secret: Name = option(..., "Secret with `username` and `password` of an AWX system auditor.")
    interval: Duration = option("60s", "How often to scrape.")
    labels: Labels = option({}, "Labels by which your Prometheus selects monitors and rules.")
    backup_max_age_hours: Positive = option(26, "Alert when no backup has succeeded for this long.")
    setup_max_minutes: Count = option(30, "Alert when a setup Job has run for this long.")


class GatewayOptions(Model):
    """The part of `spec.gitops` that is about exposure and monitoring."""

    http_route: HttpRoute | None = option(None, "Expose AWX through the Gateway API.")
    certificate: Certificate | None = option(None, "Have cert-manager issue the public hosts' certificates.")
    monitoring: Monitoring | None = option(None, "Add a ServiceMonitor and alert rules.")
