from pathlib import Path

import click

from .synth import checked_stacks, out_option, rendered
from .terminal import paths_argument, styled, tell


@click.command("plan")
@paths_argument
@out_option
@click.option("--against", metavar="REF|DIR", help="A git ref, or a folder of output. By default the committed output.")
@click.option("--format", "form", type=click.Choice(["text", "markdown", "json"]), default="text", show_default=True)
@click.option("--allow-unsafe", is_flag=True, help="Report unsafe changes, but exit with 0.")
def command(paths: tuple[Path, ...], out: Path, against: str | None, form: str, allow_unsafe: bool) -> None:
    """Say what the stacks' changes will do to a cluster.

    Needs no cluster and writes nothing. Fails if the API server would refuse a change, or if it would part AWX
    from its data or its secret key.
    """
    from ..plan import formats, make_plan
    from ..plan.baseline import read_baseline
    from ..synthesis import covers_all_stacks

    built = checked_stacks(paths)
    old = read_baseline(against, out, None if covers_all_stacks(paths) else {stack.id for stack, *_ in built})
    plans = make_plan(old, rendered(built))
    if form == "text":
        click.echo(formats.as_text(plans, styled))
    else:
        click.echo(formats.as_json(plans) if form == "json" else formats.as_markdown(plans))
    if any(plan.unsafe for plan in plans) and not allow_unsafe:
        tell("error", "the plan has unsafe changes; take the safe way, or pass --allow-unsafe to accept them")
        raise SystemExit(1)
