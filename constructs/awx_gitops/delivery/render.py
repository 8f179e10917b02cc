"""The files of one stack."""

from ..awx import through_constructs
from ..components import Components
from ..spec.stack import Stack
from .argocd import argocd
from .flux import flux
from .output import HEADER, Files
from .yaml_writer import to_yaml


def render(stack: Stack, components: Components) -> Files:
    manifests = {f"{name}.k8s.yaml": objects for name, objects in through_constructs(stack.id, components).items()}
    manifests["kustomization.yaml"] = [
        {
            "apiVersion": "kustomize.config.k8s.io/v1beta1",
            "kind": "Kustomization",
            "resources": list(manifests),
        }
    ]
    documents = {f"{stack.id}/{file}": objects for file, objects in manifests.items()}
    if options := stack.spec.gitops.argocd:
        documents[f"argocd/{stack.id}.yaml"] = argocd(stack, options)
    if flux_options := stack.spec.gitops.flux:
        documents[f"flux/{stack.id}.yaml"] = flux(stack, flux_options)
    return {path: HEADER + to_yaml(objects) for path, objects in documents.items()}
