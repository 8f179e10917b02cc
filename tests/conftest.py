"""Tests that need more than Python and Node are in cluster/."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """Upstream CRDs and recorded output of the operator, which this repository may not hold."""
    folder = os.environ.get("AWX_GITOPS_REFERENCE")
    if not folder:
        pytest.skip("AWX_GITOPS_REFERENCE does not name the folder of upstream reference files")
    return Path(folder).resolve()
