"""A dump's way into a real PostgreSQL."""

import pytest

from awx_gitops.runtime.common.processes import Failure
from awx_gitops.runtime.data import dumps, loading

OPTION = "ALTER TABLE ONLY public.t ALTER COLUMN a SET (%s);"
LIKE_AN_OPTION = OPTION % "pg_attver=1"
# Enough that the table of contents is read long before the end.
ROWS = 200_000


@pytest.fixture
def load(stack):
    """Loads the stack's data, or what `change` makes of its chunks, into the stack's emptied database."""
    stack.write(LIKE_AN_OPTION)
    stack.sql(f"INSERT INTO notes SELECT md5(n::text) FROM generate_series(1, {ROWS}) n; CREATE INDEX ON notes (note)")
    options = {"host": str(stack.socket), "user": "awx", "dbname": "awx"}
    with stack.connect() as connection:
        chunks = list(dumps.dump(connection, options, ["--compress=0"]))
    stack.empty()
    env = dumps.tool_environment(options)
    return lambda change=iter, before="BEGIN;": loading.load_dump(
        change(chunks), ["--schema=public"], env, [before], lambda: ["COMMIT;"]
    )


def tables(stack):
    return stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")


def test_a_servers_own_column_option_is_left_out():
    script = f"{LIKE_AN_OPTION}\n{OPTION % 'n_distinct=5, pg_attver=2'}\n"
    assert loading.portable(script.encode()).decode() == f"\n{OPTION % 'n_distinct=5'}\n"


def test_every_row_and_index_arrives_as_it_was(stack, load):
    load()
    assert stack.sql("SELECT count(*) FROM notes") == [ROWS + 2]
    assert stack.sql("SELECT note FROM notes WHERE note LIKE 'ALTER%'") == [LIKE_AN_OPTION]
    assert stack.sql("SELECT indexname FROM pg_indexes WHERE tablename = 'notes'") == ["notes_note_idx"]


def test_a_fault_that_shows_after_the_last_byte_commits_nothing(stack, load):
    def with_a_wrong_checksum(chunks):
        yield from chunks
        raise Failure("backup-damaged", "the checksum differs")

    with pytest.raises(Failure, match="the checksum differs"):
        load(with_a_wrong_checksum)
    assert not tables(stack)


def test_an_archive_that_ends_early_with_no_fault_commits_nothing(stack, load):
    with pytest.raises(Failure, match="end of file"):
        load(lambda chunks: iter([b"".join(chunks)[:-100_000]]))
    assert not tables(stack)


def test_the_servers_error_is_told(stack, load):
    with pytest.raises(Failure, match="division by zero"):
        load(before="BEGIN; SELECT 1 / 0;")
    assert not tables(stack)
