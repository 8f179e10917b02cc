"""The Argo CD Application that delivers a stack."""

from ..node import cdk8s
from ..problems import Json
from ..spec.fields.delivery import ArgoCd
from ..spec.stack import Stack


def argocd(stack: Stack, options: ArgoCd) -> list[Json]:
    from awx_gitops_imports.io import (
        argoproj as argo,
    )  # Loading bindings takes time, so only when they are used.

    application = argo.Application(
        cdk8s.Chart(cdk8s.App(), stack.id),
        "application",
        metadata=cdk8s.ApiObjectMetadata(
            name=options.name or stack.id,
            namespace=options.namespace,
            finalizers=["resources-finalizer.argocd.argoproj.io"],
        ),
        spec=argo.ApplicationSpec(
            project=options.project,
            source=argo.ApplicationSpecSource(
                repo_url=options.repo_url,
                path=options.path or f"dist/{stack.id}",
                target_revision=options.revision,
            ),
            destination=argo.ApplicationSpecDestination(server=options.server, namespace=stack.namespace),
            sync_policy=argo.ApplicationSpecSyncPolicy(
                automated=argo.ApplicationSpecSyncPolicyAutomated(prune=True, self_heal=True),
                sync_options=[
                    "CreateNamespace=true",
                    *(["ServerSideApply=true"] if options.server_side_apply else ()),
                ],
                # Without refresh, a commit that mends a failing sync waits until the retries are spent.
                retry=argo.ApplicationSpecSyncPolicyRetry(limit=10, refresh=True),
            ),
        ),
    )
    return [application.to_json()]
