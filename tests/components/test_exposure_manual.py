"""Each whole stack on the pages about exposure, monitoring and Ascender synthesizes cleanly."""

import re

import pytest

from support import ROOT, from_file

PAGES = [(ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("exposure.md", "monitoring.md", "ascender.md")]
STACKS = [block for page in PAGES for block in re.findall(r"```yaml\n(apiVersion.*?)```", page, re.DOTALL)]


@pytest.mark.parametrize("text", STACKS, ids=range(len(STACKS)))
def test_an_example_synthesizes(text, tmp_path):
    (tmp_path / "awx.yaml").write_text(text, encoding="utf-8")
    result = from_file(tmp_path / "awx.yaml")
    assert not result.errors
    assert [warning for warning in result.warnings if "is not in the stack's files" not in warning] == []
