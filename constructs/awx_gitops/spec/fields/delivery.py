"""The options for Argo CD and Flux."""

from typing import Annotated

from .model import Model
from .types import Annotations, Duration, Flag, Name, Names, OneOf, ShortName, Text, option


class ArgoCd(Model):
    repo_url: Text = option(..., "The repository that holds the output.")
    revision: Text = option("HEAD", "The branch, tag or commit to follow.")
    path: Text | None = option(None, "The output's folder in it. By default `dist/<stack>`.")
    name: Name | None = option(None, "The Application's name. By default the stack's.")
    namespace: ShortName = option("argocd", "Argo CD's namespace.")
    project: Name = option("default", "The Argo CD project.")
    server: Text = option("https://kubernetes.default.svc", "The cluster to deploy to.")
    server_side_apply: Flag = option(False, "Sync with server-side apply.")


class Reference(Model):
    kind: Annotated[str, OneOf("ConfigMap", "Secret")] = option("ConfigMap", "Its kind.")
    name: Name = option(..., "Its name.")


class Flux(Model):
    source: Name = option("flux-system", "The source that holds the output.")
    source_kind: Annotated[str, OneOf("GitRepository", "OCIRepository", "Bucket")] = option(
        "GitRepository", "Its kind."
    )
    path: Text | None = option(None, "The output's folder in it. By default `./dist/<stack>`.")
    name: Name | None = option(None, "The Kustomization's name. By default the stack's.")
    namespace: ShortName = option("flux-system", "Its namespace, and the source's.")
    interval: Duration = option("10m", "How often Flux corrects drift.")
    timeout: Duration = option("30m", "How long it waits for health. A first migration takes minutes.")
    depends_on: Names = option([], "Kustomizations that must be ready first.")
    decryption_secret: Name = option("sops-age", "Flux's SOPS key. Used if the stack has encrypted Secrets.")
    substitute: Annotations = option({}, "Values for `${VAR}` placeholders.")
    substitute_from: list[Reference] = option([], "Objects that hold more such values.")


class DeliveryOptions(Model):
    """The part of `spec.gitops` that is about delivery."""

    argocd: ArgoCd | None = option(None, "Write `dist/argocd/<stack>.yaml`.")
    flux: Flux | None = option(None, "Write `dist/flux/<stack>.yaml`.")
