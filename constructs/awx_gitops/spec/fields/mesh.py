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
    deployment_name: Text = option(..., "This stack's AWX.")
    ingress_type: Annotated[str, OneOf("none", "Ingress", "IngressRouteTCP", "Route")] | None = option(
        None, "What exposes the node. By default a Route on OpenShift, else nothing."
    )
    ingress_api_version: Text | None = option(None, "For Traefik. By default `traefik.io/v1alpha1`.")
    ingress_class_name: Name | None = option(None, "The Ingress class.")
    ingress_controller: Text | None = option(None, "`nginx` turns TLS passthrough on.")
    ingress_annotations: Annotations = option({}, "For the Ingress or IngressRouteTCP.")
    route_annotations: Annotations = option({}, "For the Route.")
    external_hostname: Host | None = option(None, "The name that remote nodes dial. A Route can do without.")
    external_ipaddress: Address | None = option(None, "An address to add to the certificate.")
    image_pull_secrets: Names = option([], "By default the AWX's.")
    node_selector: Labels = option({}, "By default the AWX's.")
    tolerations: Tolerations = option([], "By default the AWX's.")
    affinity: Affinity = option({}, "By default the AWX's.")
    topology_spread_constraints: Spread = option([], "By default the AWX's.")
    no_log: Flag | None = operator_only("secret values are never logged")
    set_self_owneref: Flag | None = operator_only("nothing has an owner")
