"""A plan as text, Markdown or JSON. Each holds names only, never a value."""

import dataclasses
import json
from collections.abc import Callable

from . import StackPlan

Paint = Callable[[str, str | None], str]
_COLOURS = {"add": "green", "change": "yellow", "remove": "red"}


def _grouped(objects: list[str], quote: Callable[[str], str]) -> str:
    names: dict[str, list[str]] = {}
    for kind, _, name in (described.partition(" ") for described in objects):
        names.setdefault(kind, []).append(quote(name))
    return "; ".join(f"{kind} {', '.join(of_kind)}" for kind, of_kind in names.items())


def _lines(plan: StackPlan, quote: Callable[[str], str]) -> dict[str, str]:
    jobs = ", ".join(map(quote, plan.jobs)) or "none"
    if plan.jobs:
        jobs += " (the schema may migrate)" if plan.may_migrate else " (no migration)"
    lines = {
        "add": _grouped(plan.added, quote),
        "change": _grouped(plan.changed, quote),
        "remove": _grouped(plan.removed, quote),
        "grow": f"{', '.join(map(quote, plan.grown))}, if the storage class allows it" if plan.grown else "",
        "restart": ", ".join(map(quote, plan.restarts)) or "no pods",
        "run": jobs,
        "data": "a Job replaces the database's contents, unless it has run before" if plan.replaces_data else "",
        "retain": _grouped(plan.retained, quote),
    }
    return {label: text for label, text in lines.items() if text}


def _summary(plans: list[StackPlan]) -> list[str]:
    unchanged = [plan.stack for plan in plans if plan.status == "unchanged"]
    if len(unchanged) == len(plans):
        return ["No changes."]
    return [f"Unchanged: {', '.join(unchanged) if len(unchanged) <= 5 else f'{len(unchanged)} stacks'}."] * bool(
        unchanged
    )


def as_text(plans: list[StackPlan], paint: Paint) -> str:
    blocks = []
    for plan in plans:
        if plan.status != "unchanged":
            lines = [f"{plan.stack}: {plan.status}"]
            lines += [
                f"  {paint(f'{label:8}', _COLOURS.get(label))}{text}" for label, text in _lines(plan, str).items()
            ]
            lines += [f"  {paint('UNSAFE  ', 'red')}{h.problem}\n{'':10}Safe way: {h.safe_way}." for h in plan.unsafe]
            blocks.append("\n".join(lines))
    return "\n\n".join(blocks + _summary(plans))


def as_markdown(plans: list[StackPlan]) -> str:
    blocks = ["## AWX plan"]
    for plan in plans:
        if plan.status != "unchanged":
            lines = [f"- **{label.title()}:** {text}" for label, text in _lines(plan, "`{}`".format).items()]
            blocks += [f"### `{plan.stack}`: {plan.status}", "\n".join(lines)]
            blocks += [f"> [!CAUTION]\n> Unsafe: {h.problem}.\n>\n> Safe way: {h.safe_way}." for h in plan.unsafe]
    return "\n\n".join(blocks + _summary(plans))


def as_json(plans: list[StackPlan]) -> str:
    safe = not any(plan.unsafe for plan in plans)
    return json.dumps({"safe": safe, "stacks": [dataclasses.asdict(plan) for plan in plans]}, indent=2)
