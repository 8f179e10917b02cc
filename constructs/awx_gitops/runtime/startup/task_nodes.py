"""AWX's task nodes and their jobs, in plain SQL.

Django takes seconds to start, and cannot read the tables of an AWX that is older than its image.
"""

from __future__ import annotations

from ..common.database import Connection, scalar

# AWX starts jobs only while it has this advisory lock: the CRC-32 of "task_manager_lock", as a signed number.
SCHEDULER_LOCK = 1226251610
_READY_NODES = "SELECT hostname, version FROM main_instance WHERE node_type = 'control' AND node_state = 'ready'"
# Nodes report every minute, and must still count after the longest database outage that AWX rides out.
_LIVE_NODES = f"{_READY_NODES} AND last_seen > now() - interval '4 minutes'"
# A job that has just ended still has notifications to send.
_BUSY = """
    SELECT id FROM main_unifiedjob
    WHERE (status IN ('waiting', 'running') OR finished > now() - interval '5 seconds') AND controller_node = ANY(%s)
    ORDER BY id
"""
_LEAVE_GROUPS = """
    WITH leaving AS (UPDATE main_instance SET managed_by_policy = false WHERE hostname = ANY(%s) RETURNING id)
    DELETE FROM main_instancegroup_instances WHERE instance_id IN (SELECT id FROM leaving)
"""
_TAKES_JOBS = """
    SELECT true FROM main_instance node JOIN main_instancegroup_instances ON instance_id = node.id
    WHERE hostname = %s AND node_state = 'ready' AND enabled AND capacity > 0
"""


def _nodes(connection: Connection, query: str) -> dict[str, str]:
    # The newest of the columns that we read. An empty or half-migrated database lacks it, and has no nodes.
    known = "SELECT true FROM pg_attribute WHERE attrelid = to_regclass('main_instance') AND attname = 'node_state'"
    return {row[0]: row[1] for row in connection.execute(query)} if scalar(connection, known) else {}


def ready_nodes(connection: Connection) -> dict[str, str]:
    """The version of each task node that AWX's scheduler counts on. It does not ask when one last reported."""
    return _nodes(connection, _READY_NODES)


def live_nodes(connection: Connection) -> dict[str, str]:
    """The version of each task node that is at work."""
    return _nodes(connection, _LIVE_NODES)


def jobs_on(connection: Connection, nodes: list[str]) -> list[int]:
    return [row[0] for row in connection.execute(_BUSY, (nodes,))]


def describe(jobs: list[int]) -> str:
    return f"job{'s' if len(jobs) > 1 else ''} {', '.join(map(str, jobs))}"


def takes_jobs(connection: Connection, node: str) -> bool:
    return bool(scalar(connection, _TAKES_JOBS, node))


def stop_giving_jobs(connection: Connection, nodes: list[str]) -> None:
    """The nodes stay enabled, since AWX answers a launch with an error while it has no enabled node."""
    connection.execute(_LEAVE_GROUPS, (nodes,))


def pause_scheduler(connection: Connection) -> None:
    """Wait for a round of scheduling to end. No other begins until this connection ends, however it ends."""
    connection.execute("SELECT pg_advisory_lock_shared(%s)", (SCHEDULER_LOCK,))
