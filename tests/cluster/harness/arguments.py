"""The argument lists of processes in pods, for a cluster whose node is this machine."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# A process gets its own arguments a moment after it is forked, so each is read for this long.
WATCH_SECONDS = 2


@contextmanager
def recorded_arguments() -> Iterator[set[str]]:
    """Samples, so it can miss a process that lives for only milliseconds."""
    seen: set[str] = set()
    done = threading.Event()

    def watch() -> None:
        until: dict[str, float] = {}
        while not done.wait(0.02):
            now = time.monotonic()
            for process in Path("/proc").iterdir():
                with suppress(OSError):
                    if process.name not in until:
                        until[process.name] = now + WATCH_SECONDS if process.name.isdigit() else 0
                    if now < until[process.name] and "kubepods" in (process / "cgroup").read_text():
                        seen.add((process / "cmdline").read_text("utf-8", "replace"))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield seen
    finally:
        done.set()
        thread.join()
