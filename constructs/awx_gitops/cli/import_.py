from pathlib import Path

import click

from .terminal import tell


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Print a stack file made from another form.

    FILE holds values of the operator's Helm chart, a HelmRelease, an Argo CD Application, or an AWX resource with
    tower_* fields. What is left out is reported on stderr. Secret values in Helm values are always left out.
    """
    from ..delivery.yaml_writer import to_yaml
    from ..finishing import build
    from ..importing import import_file
    from ..problems import Report, SpecError
    from ..spec.reading.loader import stack_of_documents
    from ..spec.reading.yaml_reader import read_yaml

    report = Report()
    text = to_yaml(import_file(file, report))
    click.echo(text.encode(), nl=False)
    for warning in report.warnings:
        tell("warning", warning)
    try:
        build(stack_of_documents(file.stem, read_yaml(text, "<stdout>")))
    except SpecError as error:
        for problem in error.problems:
            tell("warning", f"still to mend: {problem}")
