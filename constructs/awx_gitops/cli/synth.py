from pathlib import Path

import click

from ..delivery.output import DELIVERY_FOLDERS, HEADER, Files, differences, write_output
from ..synthesis import Built, build_stacks, covers_all_stacks, render_stacks
from .terminal import paths_argument, tell, with_progress


def checked_stacks(paths: tuple[Path, ...]) -> Built:
    return build_stacks(paths, lambda warning: tell("warning", warning))


def _stream(files: Files) -> str:
    manifests = (
        text.removeprefix(HEADER)
        for path, text in files.items()
        if path.endswith(".k8s.yaml") and path.partition("/")[0] not in DELIVERY_FOLDERS
    )
    return "---\n".join(manifests)


@click.command("synth")
@paths_argument
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="dist",
    show_default=True,
    metavar="DIR",
    help="The output folder.",
)
@click.option("--check", is_flag=True, help="Write nothing, and fail if the output folder is stale.")
@click.option("--stdout", is_flag=True, help="Print one stack's objects instead of writing files.")
def command(paths: tuple[Path, ...], out: Path, check: bool, stdout: bool) -> None:
    """Synthesize stacks as plain YAML.

    A PATH is a stack file, a stack folder or a folder of stacks; by default `stacks`. Nothing is written unless
    every stack is accepted. Given the folder `stacks`, it also removes the output of stacks that are gone.
    """
    if check and stdout:
        raise click.UsageError("--check and --stdout exclude each other")
    built = checked_stacks(paths)
    if stdout and len(built) > 1:
        raise click.UsageError(f"--stdout prints one stack; name one of {', '.join(stack.id for stack, _ in built)}")
    files: Files = {}
    for of_stack in with_progress(render_stacks(built), len(built), "Synthesizing"):
        files |= of_stack
    if stdout:
        click.echo(_stream(files).encode(), nl=False)
    elif check:
        changed, stale = differences(files, out, covers_all_stacks(paths))
        for path in sorted(changed + stale):
            click.echo(out / path)
        if changed or stale:
            tell("error", f"{out} is not what the stacks give; run `awx-gitops synth` and commit the result")
            raise SystemExit(1)
    else:
        write_output(files, out, covers_all_stacks(paths))
        for stack, _ in built:
            click.echo(out / stack.id)
