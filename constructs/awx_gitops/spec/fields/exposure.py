"""Fields about how requests reach AWX."""

from typing import Annotated

from .model import Model
from .types import (
    Address,
    Annotations,
    Count,
    Flag,
    Host,
    Labels,
    Name,
    OneOf,
    Port,
    Positive,
    Text,
    Url,
    matching,
    option,
)

UrlPath = Annotated[
    Text,
    matching(
        r"/|(?:/(?!\.\.?(?:/|$))[-\w.~]+)*(?:/\*?)?",
        "a path such as /awx, of letters, digits, '-', '_', '.' and '~'",
        placeholders=False,
    ),
]
CpuMasks = Annotated[
    Text,
    matching(r"auto(?: [01]+)?|[01]+(?: [01]+)*", "auto, or bit masks such as 01 10", placeholders=False),
]


class IngressHost(Model):
    hostname: Host = option(..., "The public name.")
    tls_secret: Name | None = option(None, "The Secret with its certificate.")


class Exposure(Model):
    """Service, Ingress and Route"""

    service_type: Annotated[str, OneOf("ClusterIP", "NodePort", "LoadBalancer")] = option(
        "ClusterIP", "The type of `<name>-service`."
    )
    service_labels: Labels = option({}, "For that Service.")
    service_annotations: Annotations = option({}, "For that Service.")
    nodeport_port: Port | None = option(None, "The node port. By default Kubernetes picks one.")
    loadbalancer_protocol: Annotated[str, OneOf("http", "https")] = option("http", "Names the balancer's port.")
    loadbalancer_port: Port = option(80, "The balancer's port.")
    loadbalancer_ip: Address | None = option(None, "The address to ask for.")
    loadbalancer_class: Text | None = option(None, "The balancer implementation.")
    ingress_type: Annotated[str, OneOf("none", "Ingress", "Route")] = option("none", "What exposes the Service.")
    ingress_api_version: Annotated[str, OneOf("networking.k8s.io/v1")] = option(
        "networking.k8s.io/v1", "The only version that Kubernetes still serves."
    )
    ingress_class_name: Name | None = option(None, "The Ingress class.")
    ingress_annotations: Annotations = option({}, "For the Ingress.")
    ingress_controller: Text | None = option(None, "`contour` adds a websocket path. Others need nothing.")
    ingress_path: UrlPath = option("/", "The path that AWX is served under, with or without an Ingress.")
    ingress_path_type: Annotated[str, OneOf("Prefix", "Exact", "ImplementationSpecific")] = option(
        "Prefix", "How the Ingress matches it."
    )
    ingress_hosts: list[IngressHost] = option([], "One Ingress rule each. Replaces the next two fields.")
    hostname: Host | None = option(None, "The old single host.")
    ingress_tls_secret: Name | None = option(None, "The old single certificate.")
    route_host: Host | None = option(None, "The Route's host. By default OpenShift picks one.")
    route_api_version: Annotated[str, OneOf("route.openshift.io/v1")] = option(
        "route.openshift.io/v1", "The only version that OpenShift serves."
    )
    route_tls_termination_mechanism: Annotated[str, OneOf("Edge", "Passthrough")] = option(
        "Edge", "Whether TLS ends at the router or in the web pod."
    )
    route_tls_secret: Name | None = option(None, "The Route's certificate. Its key is never copied.")
    api_urlpattern_prefix: Annotated[Text, matching(r"[-\w]+", "one path segment", placeholders=False)] | None = option(
        None, "Also serve the API at `/api/<prefix>/`."
    )
    public_base_url: Url | None = option(None, "Redirect the front page there.")


class WebServer(Model):
    """nginx and uwsgi"""

    uwsgi_processes: Positive = option(5, "Workers in each web pod.")
    uwsgi_listen_queue_size: Positive = option(128, "Above 128 it also sets the `net.core.somaxconn` sysctl.")
    nginx_worker_processes: Positive = option(1, "nginx workers.")
    nginx_worker_cpu_affinity: CpuMasks = option("auto", "The CPUs that they run on.")
    nginx_worker_connections: Positive | None = option(None, "At least 1024. By default uwsgi's queue size.")
    nginx_listen_queue_size: Positive | None = option(None, "At least 511. By default uwsgi's queue size.")
    nginx_client_max_body_size: Count = option(5, "The largest request, in megabytes.")
    ipv6_disabled: Flag = option(False, "Listen on IPv4 only.")
