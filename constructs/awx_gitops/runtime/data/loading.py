"""Loads a dump through psql, so that other statements can share its transaction."""

from __future__ import annotations

import itertools
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..common.processes import CALLS, Stream, drain, postgres_tool, progress

_LEFT_OUT = ("owner", "privileges", "comments", "tablespaces", "security-labels", "publications", "subscriptions")
_COLUMN_OPTIONS = re.compile(rb"^(ALTER TABLE .+ ALTER COLUMN \S+) SET \((.+)\);$", re.MULTILINE)
# The rows go straight from pg_restore to psql. Its errors are terse, since the context of one quotes the row.
_PIPELINE = """
    { cat "$0/before" && "$@" --section=data --section=post-data && cat >/dev/null && cat "$0/after"; } |
        psql -Xqw --set=ON_ERROR_STOP=1 --set=VERBOSITY=terse --output=/dev/null --file=-
"""


def portable(definitions: bytes) -> bytes:
    """Without the column option pg_attver, which some servers add by themselves and others refuse."""

    def without(statement: re.Match[bytes]) -> bytes:
        others = [option for option in statement[2].split(b", ") if not option.startswith(b"pg_attver=")]
        return b"%s SET (%s);" % (statement[1], b", ".join(others)) if others else b""

    return _COLUMN_OPTIONS.sub(without, definitions)


def _definitions(unpack: Sequence[str], archive: Stream) -> tuple[bytes, Stream]:
    """The SQL that comes before the rows, and the archive from its start again."""
    start, script = list[bytes](), bytearray()

    def until_answered() -> Stream:
        # pg_restore says nothing before it has read the table of contents, and needs no more than that.
        for chunk in archive:
            start.append(chunk)
            yield chunk
            if script:
                return

    for chunk in postgres_tool([*unpack, "--section=pre-data"], until_answered()):
        script += chunk
    return bytes(script), itertools.chain(start, archive)


def _text(lines: Sequence[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


def load_dump(
    archive: Stream,
    options: Sequence[str],
    env: Mapping[str, str],
    before: Sequence[str] = (),
    after: Callable[[], Sequence[str]] = list,
) -> None:
    """`options` are pg_restore's. `after` is called, and its SQL is run, only if the whole archive had no fault."""
    unpack = ["pg_restore", "--file=-", *options, *(f"--no-{what}" for what in _LEFT_OUT)]
    with progress("Loading the data") as counted, tempfile.TemporaryDirectory(dir=CALLS) as folder:
        definitions, whole = _definitions(unpack, counted(archive))
        Path(folder, "before").write_bytes(_text(before) + portable(definitions))

        def checked() -> Stream:
            yield from whole
            # The pipeline looks for this file when its input ends, and fails without it.
            Path(folder, "after").write_bytes(_text(after()))

        drain(postgres_tool(["bash", "-o", "pipefail", "-c", _PIPELINE, folder, *unpack], checked(), env, "the load"))
