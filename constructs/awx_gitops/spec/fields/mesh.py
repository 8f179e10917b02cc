"""The `spec` of an AWXMeshIngress."""

from typing import Annotated

from .model import Model
from .types import (
    Address,
    Affinity,
    Annotations,
    Flag,
    Host,
    Labels,
    Name,
    Names,
    OneOf,
    Spread,
    Text,
    Tolerations,
    operator_only,
    option,
)


class MeshSpec(Model):
    deployment_name: Text = option(..., "The name of the stack's AWX resource.")
    ingress_type: Annotated[str, OneOf("none", "Ingress", "IngressRouteTCP", "Route")] | None = option(
        None, "The kind of object that exposes the mesh node. By default a Route on OpenShift, and none elsewhere."
    )
    ingress_api_version: Text | None = option(
        None, "The API version of the IngressRouteTCP. By default `traefik.io/v1alpha1`."
    )
    ingress_class_name: Name | None = option(None, "The class of the mesh node's Ingress.")
    ingress_controller: Text | None = option(
        None, "The controller that serves the mesh node's Ingress. With `nginx`, TLS passthrough is turned on."
    )
    ingress_annotations: Annotations = option({}, "Annotations for the mesh node's Ingress or IngressRouteTCP.")
    route_annotations: Annotations = option({}, "Annotations for the mesh node's Route.")
    external_hostname: Host | None = option(
        None, "The host name that remote execution nodes connect to. It is optional only with a Route."
    )
    external_ipaddress: Address | None = option(None, "An IP address to add to the mesh node's certificate.")
    image_pull_secrets: Names = option(
        [], "The Secrets with which the mesh node pulls its images. By default those of the AWX resource."
    )
    node_selector: Labels = option(
        {}, "The labels that a node must have to run the mesh node's pod. By default those of the AWX resource."
    )
    tolerations: Tolerations = option(
        [], "The node taints that the mesh node's pod tolerates. By default those of the AWX resource."
    )
    affinity: Affinity = option({}, "The affinity rules of the mesh node's pod. By default those of the AWX resource.")
    topology_spread_constraints: Spread = option(
        [], "The spread constraints of the mesh node's pod. By default those of the AWX resource."
    )
    no_log: Flag | None = operator_only("secret values are never logged")
    set_self_owneref: Flag | None = operator_only("nothing has an owner")
