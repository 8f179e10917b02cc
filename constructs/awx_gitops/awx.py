"""The `Awx` construct, for any cdk8s Chart."""

from .components import Components
from .finishing import build
from .finishing.promises import broken_promises
from .finishing.revisions import hashed_name
from .node import cdk8s, constructs, jsii
from .objects.identity import describe
from .problems import Document, Json, Problem, Report, SpecError
from .spec.fields import AwxSpec
from .spec.resolving.resolve import DEFAULT_NAMESPACE, resolve_stack
from .spec.stack import Stack

_HEADER = ("apiVersion", "kind", "metadata")


class Part(constructs.Construct):
    """One component of an `Awx`, such as `awx.web`. Its children are cdk8s ApiObjects."""

    def __init__(self, scope: constructs.Construct, id: str, objects: list[Json]) -> None:
        super().__init__(scope, id)
        self._objects = [(found, self._add(index, found)) for index, found in enumerate(objects)]

    def _add(self, index: int, found: Json) -> cdk8s.ApiObject:
        metadata = found["metadata"]
        api_object = cdk8s.ApiObject(
            self,
            str(index),
            api_version=found["apiVersion"],
            kind=found["kind"],
            metadata=cdk8s.ApiObjectMetadata(
                name=metadata["name"],
                namespace=metadata.get("namespace"),
                labels=metadata.get("labels"),
                annotations=metadata.get("annotations"),
            ),
        )
        # Each call into Node is costly, so a whole section goes over as one patch.
        if sections := [cdk8s.JsonPatch.add(f"/{key}", value) for key, value in found.items() if key not in _HEADER]:
            api_object.add_json_patch(*sections)
        return api_object

    def add_json_patch(self, *patches: cdk8s.JsonPatch, kind: str | None = None) -> None:
        """Patch the part's main object (its Deployment, StatefulSet, Job…), or each of its objects of a kind.

        Raises SpecError if there is no such object, or if the result breaks a promise.
        """
        targets = [pair for pair in self._objects if pair[0]["kind"] == kind] if kind else self._objects[:1]
        if not targets:
            raise SpecError([Problem(f"this stack's {self.node.id} has no {kind or 'objects'} to patch")])
        for original, api_object in targets:
            api_object.add_json_patch(*patches)
            patched = api_object.to_json()
            if broken := _broken(patched, original):
                raise SpecError(map(Problem, broken))
            if self._is_our_job(original):
                api_object.add_json_patch(cdk8s.JsonPatch.replace("/metadata/name", hashed_name(patched)))

    def _is_our_job(self, original: Json) -> bool:
        return bool(original["kind"] == "Job") and self.node.id != "extras"

    def _manifests(self) -> list[Json]:
        return [api_object.to_json() for _, api_object in self._objects]

    def _problems(self) -> list[str]:
        problems = []
        for (original, _), found in zip(self._objects, self._manifests(), strict=True):
            problems += _broken(found, original)
            if self._is_our_job(original) and not problems and found["metadata"]["name"] != hashed_name(found):
                problems.append(f"{describe(found)} has a new template under its old name; patch it through its part")
        return problems


def _broken(found: Json, original: Json) -> list[str]:
    return [f"{describe(original)} {promise}" for promise in broken_promises(found, original)]


@jsii.implements(constructs.IValidation)
class _Promises:
    """Checks the objects when the app is synthesized, since anyone can reach them through the construct tree."""

    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts

    def validate(self) -> list[str]:
        return [problem for part in self._parts for problem in part._problems()]


class Awx(constructs.Construct):
    """A whole AWX stack.

    Pass either a `spec`, or a `stack` from `load_stack`. With a spec, `name` defaults to the construct's id, and
    `namespace` to the chart's or else `awx`. Raises SpecError.
    """

    config: Part
    secrets: Part
    postgres: Part
    projects: Part
    setup: Part
    backup: Part
    restore: Part
    web: Part
    task: Part
    service: Part
    ingress: Part
    mesh: Part
    metrics: Part
    network: Part
    monitoring: Part
    extras: Part

    def __init__(
        self,
        scope: constructs.Construct,
        id: str,
        *,
        spec: AwxSpec | None = None,
        name: str | None = None,
        namespace: str | None = None,
        stack: Stack | None = None,
    ) -> None:
        if stack and (spec or name or namespace):
            raise TypeError("a stack brings its own spec, name and namespace; pass either it or them")
        if not stack:
            metadata = {
                "name": name or id,
                "namespace": namespace or cdk8s.Chart.of(scope).namespace or DEFAULT_NAMESPACE,
            }
            stack = resolve_stack(id, Document({"metadata": metadata}), [], Report(), spec or AwxSpec())
        components = build(stack)
        super().__init__(scope, id)
        self.warnings = [str(warning) for warning in stack.report.warnings]
        public: Components = {name: [] for name in Awx.__annotations__}
        parts = {name: Part(self, name, objects) for name, objects in (public | components).items()}
        for part in public:
            setattr(self, part, parts[part])
        self.node.add_validation(_Promises(list(parts.values())))


def through_constructs(stack_id: str, components: Components) -> Components:
    """The objects as cdk8s synthesizes them. An App for each stack keeps the cost of one the same in any fleet."""
    chart = cdk8s.Chart(cdk8s.App(), stack_id)
    return {name: Part(chart, name, objects)._manifests() for name, objects in components.items()}
