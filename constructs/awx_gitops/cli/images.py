import re
from pathlib import Path

import click

from ..components import objects_of
from ..components.images import images_of
from ..spec.images import Reference
from .synth import checked_stacks
from .terminal import paths_argument


def _floats(image: str) -> bool:
    reference = Reference.parse(image)
    return not reference.digest and not re.match(r"v?[0-9]+\.[0-9]+\.[0-9]+", reference.tag)


@click.command("images")
@paths_argument
def command(paths: tuple[Path, ...]) -> None:
    """List every image that the stacks pull, execution environments included.

    The image is the first word of its line. It is marked as floating unless it has a digest or a tag with a full
    x.y.z version.
    """
    images = {
        image for stack, components in checked_stacks(paths) for image in images_of(stack, objects_of(components))
    }
    for image in sorted(images):
        click.echo(f"{image}  (floating)" if _floats(image) else image)
