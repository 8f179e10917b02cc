"""No job goes to a task node that stopped while it could not write."""

import pytest

from awx_gitops.runtime.common import ledger
from awx_gitops.runtime.startup.absent_nodes import retire_absent_nodes
from awx_gitops.runtime.startup.task_nodes import takes_jobs

NODES = """
    CREATE TABLE main_instance (
        id serial, hostname text, last_seen timestamptz, version text, node_type text DEFAULT 'control',
        node_state text DEFAULT 'ready', enabled bool DEFAULT true, managed_by_policy bool, capacity int DEFAULT 1
    );
    INSERT INTO main_instance (hostname, last_seen)
    VALUES ('gone', now()), ('running', now()), ('silent', now() - interval '1 minute'),
        ('in a backup', now() - interval '1 day');
    CREATE TABLE main_instancegroup_instances AS SELECT id AS instance_id FROM main_instance;
"""


@pytest.mark.parametrize(("was_copied", "working"), [(False, ["running", "silent"]), (True, ["running"])])
def test_only_nodes_that_can_still_work_here_get_jobs(stack, was_copied, working):
    stack.sql(NODES)
    for name in ("running", "silent"):
        stack.api.add_pod(name)
    with stack.connect() as connection:
        if was_copied:
            ledger.write(connection, ledger.COPIED_AT, stack.sql("SELECT (now() - interval '30 seconds')::text")[0])
        stack.run(lambda: retire_absent_nodes(connection, "awx"))
        assert [
            name for name in ("gone", "running", "silent", "in a backup") if takes_jobs(connection, name)
        ] == working
    assert stack.sql("SELECT hostname FROM main_instance WHERE enabled ORDER BY hostname") == working
