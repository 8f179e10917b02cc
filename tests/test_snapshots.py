"""Pins the YAML of every example stack, a snapshot for each file. `pytest --snapshot-update`, then read the diff."""

import re

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from awx_gitops.spec.reading.loader import find_stacks, stack_id
from awx_gitops.synthesis import build_stacks, render_stacks
from support import ROOT

EXAMPLES = find_stacks([ROOT / "stacks", ROOT / "examples/stacks"])
CARRIED_PROGRAM = re.compile(r"^(( +)\S+-programs\.awx-gitops/\S+:) \|.*\n(?:\2 .*\n|\n)*", re.MULTILINE)


class YamlFile(SingleFileSnapshotExtension):
    file_extension = "yaml"
    _write_mode = WriteMode.TEXT


@pytest.mark.parametrize("path", EXAMPLES, ids=stack_id)
def test_output(path, snapshot):
    (files,) = render_stacks(build_stacks([path], warn=lambda warning: None))
    for name, text in files.items():
        # The programs are source files copied as they are, also into pods' annotations. test_output.py checks that.
        if not name.endswith("/programs.k8s.yaml"):
            label = name.removeprefix(f"{stack_id(path)}/").partition(".")[0].partition("/")[0]
            label += "-namespace" if "/_namespace-" in name else ""
            assert CARRIED_PROGRAM.sub(r"\1 …\n", text) == snapshot(name=label, extension_class=YamlFile)
