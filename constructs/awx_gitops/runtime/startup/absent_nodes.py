"""Signs off the task nodes that stopped while they could not write.

That is so after a restore, an upgrade of PostgreSQL and a reinstall. For up to two minutes AWX would give such a node
jobs, and then fail them. It would also send it tasks, such as a health check, that then never end.
"""

from __future__ import annotations

from ..common import kube, ledger
from ..common.database import Connection
from ..common.waiting import log
from .task_nodes import ready_nodes, stop_giving_jobs

_SILENT_SINCE = "SELECT hostname FROM main_instance WHERE last_seen < %s::timestamptz"


def retire_absent_nodes(connection: Connection, stack: str) -> None:
    if not (nodes := ready_nodes(connection)):
        return
    selector = f"app.kubernetes.io/name={stack}-task"
    pods = kube.call("listing pods", kube.core().list_namespaced_pod, label_selector=selector).items
    present = {pod.metadata.name for pod in pods}
    # These may still run, but on the old server.
    present -= {row[0] for row in connection.execute(_SILENT_SINCE, (ledger.read(connection, ledger.COPIED_AT),))}
    if absent := sorted(nodes.keys() - present):
        stop_giving_jobs(connection, absent)
        connection.execute("UPDATE main_instance SET enabled = false WHERE hostname = ANY(%s)", (absent,))
        log(f"These task nodes are gone, and get no more jobs: {', '.join(absent)}.")
