"""The output that a plan starts from: a folder, or the output folder at a git ref."""

import io
import subprocess
import tarfile
from collections.abc import Collection
from pathlib import Path

from ..delivery.output import Files, is_ours, read_output, stack_of
from ..problems import Problem, SpecError


def _git(*arguments: str) -> bytes | None:
    try:
        result = subprocess.run(["git", *arguments], capture_output=True, check=False)
    except OSError:
        return None
    return result.stdout if result.returncode == 0 else None


def _at_ref(ref: str, out: Path) -> Files | None:
    """None if there is no such commit, and empty if it has no output."""
    commit, top = (
        _git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"),
        _git("rev-parse", "--show-toplevel"),
    )
    if not commit or not top:
        return None
    root = Path(top.decode().strip())
    if not out.resolve().is_relative_to(root):
        return {}
    tree = f"{commit.decode().strip()}:{out.resolve().relative_to(root).as_posix()}"
    archive = _git("-C", str(root), "-c", "core.autocrlf=false", "archive", tree)
    if not archive:
        return {}
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        streams = {member.name: tar.extractfile(member) for member in tar if member.isfile()}
        files = {name: stream.read().decode(errors="replace") for name, stream in streams.items() if stream}
    return {path: text for path, text in files.items() if is_ours(path, text)}


def read_baseline(against: str | None, out: Path, stacks: Collection[str] | None) -> Files:
    if against is None:
        # Before the first commit of any output, the folder is all that there is.
        files = _at_ref("HEAD", out) or read_output(out)
    elif Path(against).is_dir():
        files = read_output(Path(against))
        if not files:
            raise SpecError([Problem(f"--against: {against} holds no output; name the folder above the stacks' own")])
    elif (at_ref := _at_ref(against, out)) is not None:
        files = at_ref
    else:
        raise SpecError([Problem(f"--against: {against} is neither a folder nor a git ref here; fetch it first")])
    return {path: text for path, text in files.items() if stacks is None or stack_of(path) in stacks}
