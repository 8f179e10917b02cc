"""The Flux Kustomization that delivers a stack, and the Namespace that Flux does not create."""

from ..node import cdk8s
from ..objects.retention import PROTECTION
from ..objects.secrets import is_encrypted
from ..problems import Json
from ..spec.fields.delivery import Flux
from ..spec.stack import Stack


def flux(stack: Stack, options: Flux) -> list[Json]:
    # Loading bindings takes time, so only when they are used.
    from awx_gitops_imports.io.fluxcd.toolkit import kustomize

    decryption = post_build = None
    if any(is_encrypted(extra.data) for extra in stack.extras):
        key = kustomize.KustomizationSpecDecryptionSecretRef(name=options.decryption_secret)
        decryption = kustomize.KustomizationSpecDecryption(provider="sops", secret_ref=key)
    if options.substitute or options.substitute_from:
        sources = [
            kustomize.KustomizationSpecPostBuildSubstituteFrom(kind=s.kind, name=s.name)
            for s in options.substitute_from
        ]
        post_build = kustomize.KustomizationSpecPostBuild(
            substitute=options.substitute or None, substitute_from=sources or None
        )
    chart = cdk8s.Chart(cdk8s.App(), stack.id)
    namespace = cdk8s.ApiObject(
        chart,
        "namespace",
        api_version="v1",
        kind="Namespace",
        metadata=cdk8s.ApiObjectMetadata(name=stack.namespace, annotations=PROTECTION),
    )
    kustomization = kustomize.Kustomization(
        chart,
        "kustomization",
        metadata=cdk8s.ApiObjectMetadata(name=options.name or stack.id, namespace=options.namespace),
        spec=kustomize.KustomizationSpec(
            source_ref=kustomize.KustomizationSpecSourceRef(kind=options.source_kind, name=options.source),
            path=options.path or f"./dist/{stack.id}",
            interval=options.interval,
            retry_interval="1m",
            timeout=options.timeout,
            prune=True,
            wait=True,
            depends_on=[kustomize.KustomizationSpecDependsOn(name=name) for name in options.depends_on] or None,
            decryption=decryption,
            post_build=post_build,
        ),
    )
    return [namespace.to_json(), kustomization.to_json()]
