"""Runs the commands of docs/lifecycle.md as they stand there, so that the page cannot go stale."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cluster import run

if TYPE_CHECKING:
    from harness.stack import Stack

PAGE = Path(__file__).parents[3] / "docs/lifecycle.md"


def run_documented(stack: Stack, heading: str) -> str:
    """Run the first shell block under a heading, and return what it printed."""
    section = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", PAGE.read_text("utf-8"), re.M | re.S)
    assert section, f"{PAGE.name} has no heading {heading!r}."
    script = re.search(r"```sh\n(.*?)```", section[1], re.S)[1]
    cluster = stack.namespace.cluster
    env = os.environ | {"KUBECONFIG": str(cluster.kubeconfig), "KUBECACHEDIR": cluster.cache}
    env |= {"NS": stack.namespace.name, "NAME": stack.name}
    return run("bash", "-euo", "pipefail", "-c", script, env=env, timeout=600).stdout
