"""The parts of the backup programs that need no database: streams, the format, retention and the claim."""

import json
import os
import sys
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from awx_gitops.runtime.common import processes
from awx_gitops.runtime.common.processes import Failure, drain, local
from awx_gitops.runtime.common.waiting import Refusal, Waiting
from awx_gitops.runtime.data import archive, backup_choice, preflight
from awx_gitops.runtime.data.archive import DUMP, MANIFEST, Entry
from awx_gitops.runtime.data.stores import restic
from awx_gitops.runtime.data.stores.claim import ClaimStore

CAT = [sys.executable, "-c", "import shutil, sys; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)"]
ABOUT = {"time": "2025-03-31T02:00:00+00:00", "stack": "awx/awx", "install": "a", "lineage": "a", "reason": "schedule"}


def entry(hours_ago, **changes):
    time = datetime(2025, 3, 31, 14, tzinfo=timezone.utc) - timedelta(hours=hours_ago)
    return replace(Entry.of(f"{time:%m-%d %H}", ABOUT), time=time.isoformat(), **changes)


def cut_short():
    yield b"half"
    raise Failure("program-failed", "cut")


@pytest.fixture
def store(tmp_path):
    umask = os.umask(0o022)
    yield ClaimStore(tmp_path)
    os.umask(umask)


def write_backup(store, **about):
    store.begin(ABOUT | about)
    facts = {}
    store.write(DUMP, archive.summed([b"the ", b"dump"], facts))
    return store.commit({"format": 1, "about": ABOUT | about, "files": {DUMP: facts}, "secrets": {}})


def test_a_stream_larger_than_any_pipe_passes_through_filters():
    data = [os.urandom(1 << 20)] * 8
    assert b"".join(local(CAT, local(CAT, data))) == b"".join(data)


def test_a_fault_upstream_is_not_an_end():
    with pytest.raises(Failure, match="cut"):
        drain(local(CAT, cut_short()))
    with pytest.raises(Failure, match="status 1: broken"):
        drain(local(CAT, local([sys.executable, "-c", "print('half'); exit('broken')"])))


def test_a_program_that_stops_reading_does_not_hide_a_later_fault():
    def stream():
        yield from [bytes(1 << 20)] * 8
        yield from cut_short()

    with pytest.raises(Failure, match="cut"):
        drain(local([sys.executable, "-c", ""], stream()))


def test_a_long_step_logs_while_it_runs(monkeypatch):
    lines = []
    monkeypatch.setattr(processes, "PROGRESS_SECONDS", 0.01)
    monkeypatch.setattr(processes, "log", lines.append)
    with processes.progress("Writing") as counted:
        drain(counted([bytes(2_000_000)]))
        drain(local([sys.executable, "-c", "import time; time.sleep(0.3)"]))
    assert any(line.endswith("2.0 MB so far.") for line in lines) and "done" in lines[-1]


def test_a_dismissed_program_never_sees_its_input_end(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "_STOP_SECONDS", 0.5)
    # As a restic that is slow to notice the signal, and would save what it has read.
    script = 'trap "" TERM; echo > "$0/ready"; read -r _; touch "$0/saved"'
    os.mkfifo(tmp_path / "ready")
    process = processes.Process(["sh", "-c", script, str(tmp_path)])
    (tmp_path / "ready").read_text()
    process.dismiss()
    assert not (tmp_path / "saved").exists()


def test_retention_keeps_the_newest_of_each_period():
    entries = [entry(hours) for hours in range(0, 24 * 70, 12)]
    gone = archive.expired(entries, entries[0], {"last": 2, "daily": 3, "weekly": 3, "monthly": 2})
    kept = [each.id for each in entries if each not in gone]
    assert kept == ["03-31 14", "03-31 02", "03-30 14", "03-29 14", "03-23 14", "02-28 14"]


def test_retention_spares_other_installs_and_reasons_and_the_new_backup():
    others = [entry(5, install="b"), entry(6, stack="test/awx"), entry(7, reason="named"), entry(8, reason="migration")]
    new, from_a_fast_clock = entry(0), entry(-9)
    assert archive.expired([*others, new, from_a_fast_clock], new, {"last": 1}) == [from_a_fast_clock]


def restorable(*entries, stack="awx/awx", site=None):
    return backup_choice.newest(entries, stack, site)


def test_the_newest_backup_is_chosen_only_within_one_history():
    old, in_place, empty = entry(9), entry(5, install="b", site="a"), entry(1, install="c", lineage="c")
    assert restorable(in_place, old, entry(0, stack="test/awx", site="t")) == in_place
    assert restorable(in_place, old, stack="new/name") == in_place
    for site in (None, "a", "c"):
        with pytest.raises(Refusal, match=f"(?=.*{in_place.id}).*{empty.id}"):
            restorable(old, in_place, empty, site=site)
    with pytest.raises(Waiting, match="no backup to restore"):
        restorable()


def test_the_newest_backup_is_never_a_safety_backup():
    safety = [entry(2, reason="named", name="x", before="back"), entry(1, reason="restore", before="back")]
    assert restorable(entry(9), *safety, site="a") == entry(9)
    with pytest.raises(Refusal, match=f"only safety backups.*{safety[1].id}"):
        restorable(*safety)


@pytest.mark.parametrize("facts", [{"site": "d", "copied_from": "a"}, {}], ids=["now", "as first released"])
def test_a_drills_backup_is_never_taken_for_the_originals(facts):
    original, drill = entry(9), entry(5, install="d", **facts)
    with pytest.raises(Refusal, match=f"{original.id}.*{drill.id}"):
        restorable(original, drill)
    if facts:
        assert restorable(original, drill, site="a") == original
        with pytest.raises(Refusal, match="a copy of this database"):
            restorable(drill, site="a")
    else:
        with pytest.raises(Refusal, match=f"{original.id} [^;]*of this database"):
            restorable(original, drill, site="a")


@pytest.mark.parametrize("stack", ["awx/awx", "test/copy"])
def test_a_copy_takes_its_own_backup_only_if_the_original_has_ended(stack):
    copy = [entry(hours, stack=stack, install="d", site="d", copied_from="a") for hours in (5, 1)]
    assert restorable(entry(9), *copy, stack=stack, site="d") == copy[1]
    with pytest.raises(Refusal, match="several installs"):
        restorable(entry(9), entry(3), *copy, stack=stack, site="d")


def test_an_older_backup_is_never_taken_for_a_newest_that_cannot_be_read(stack):
    older, newest = stack.back_up(), stack.back_up()
    (stack.claim / newest / MANIFEST).write_text("{")
    with pytest.raises(Refusal, match=f"{newest}, cannot be read.*{older}"):
        stack.restore()
    (stack.claim / newest).rename(stack.claim / "awx-2001-01-01-000000-0000")
    assert f"Restored the backup {older}" in stack.restore()


def test_a_name_stands_for_a_backup_only_if_it_was_used_once():
    first, second = entry(3, name="x"), entry(1, name="x")
    assert backup_choice.named([first, entry(2), entry(0, name="x", stack="test/awx")], "awx/awx", "x") == first
    with pytest.raises(Refusal, match=f"{first.id}.*{second.id}"):
        backup_choice.named([first, second], "awx/awx", "x")
    with pytest.raises(Waiting, match="no backup of an AWXBackup y"):
        backup_choice.named([first], "awx/awx", "y")


def test_an_amended_backup_stays_sound(store):
    backup = write_backup(store, clean_on_delete="true")
    store.amend(backup, clean_on_delete="")
    assert store.entries() == [Entry.of(backup, ABOUT)]
    assert not (store.root / backup / MANIFEST).stat().st_mode & 0o007


@pytest.mark.parametrize(
    "row",
    ["{}\t{}\t{}\t2024-01-15 10:20:30+00", "INSERT INTO public.django_migrations VALUES ({}, '{}', '{}', '2024');"],
)
def test_a_dumps_schema_is_the_newest_migration_of_each_app(row, monkeypatch):
    rows = [(7, "main", "0195_EE_permissions"), (8, "main", "0002_squashed"), (10, "social_django", "0002_add-name")]
    script = "\n".join(row.format(*each) for each in rows).encode()
    monkeypatch.setattr(preflight, "postgres_tool", lambda *_, **__: [script])
    assert preflight.schema_of(iter(())) == {"main": "0195_EE_permissions", "social_django": "0002_add-name"}


def test_a_check_that_reads_only_the_contents_still_fails_on_a_cut_dump(monkeypatch):
    monkeypatch.setattr(preflight, "postgres_tool", lambda _, source, name: local([sys.executable, "-c", ""], source))
    for _ in range(2):
        with pytest.raises(Failure, match="cut"):
            preflight.require_intact("a cut backup", cut_short)


@pytest.mark.parametrize(("recorded", "unpacks"), [(10, False), (1000, True)])
def test_a_dump_is_unpacked_for_its_size_only_if_the_recorded_one_does_not_fit(recorded, unpacks, monkeypatch):
    def require_room(database, size, *_):
        if size > 100:
            raise Refusal("no-room", "no room")

    asked = []
    monkeypatch.setattr(preflight, "require_room", require_room)
    monkeypatch.setattr(preflight, "unpacked_size", lambda *arguments: asked.append(arguments) or 50)
    preflight.require_room_for_either(None, recorded, "it", cut_short)
    assert bool(asked) == unpacks


def test_a_shortage_reads_the_same_while_the_free_space_drifts():
    (message,) = {str(preflight.shortage("it", 2_345_000_000, "the volume", mb * 10**6, "")) for mb in (790, 811)}
    assert "need 2300 MB" in message and "about 800 MB free" in message


def test_restic_gets_only_its_own_keys_of_the_secret():
    options = {"repository": "s3:x", "region": "eu-west-1", "pod_identity": True}
    secret = {"RESTIC_PASSWORD": b"p\n", "RESTIC_AWS_ASSUME_ROLE_ARN": b"arn", "LD_PRELOAD": b"x"}
    env = restic.environment(options, secret)
    assert (env["RESTIC_PASSWORD"], env["RESTIC_AWS_ASSUME_ROLE_ARN"], env["AWS_REGION"]) == ("p", "arn", "eu-west-1")
    assert "LD_PRELOAD" not in env and env["AWS_ACCESS_KEY_ID"] == ""
    assert "AWS_ACCESS_KEY_ID" not in restic.environment(options | {"pod_identity": False}, secret)


def test_a_backup_can_be_moved_and_any_change_is_noticed(store, tmp_path):
    (tmp_path / write_backup(store)).rename(tmp_path / "moved")
    facts = store.manifest("moved")["files"][DUMP]
    assert b"".join(archive.read_checked(store, DUMP, facts)) == b"the dump"
    (tmp_path / "moved" / DUMP).write_bytes(b"the dumb")
    with pytest.raises(Failure, match="checksum"):
        drain(archive.read_checked(store, DUMP, facts))

    file = tmp_path / "moved" / MANIFEST
    assert not file.stat().st_mode & 0o007
    manifest = json.loads(file.read_text())
    for change, message in [({"secrets": {"x": 1}}, "damaged"), ({"format": 3}, "newer awx-gitops")]:
        file.write_text(json.dumps(manifest | change))
        with pytest.raises(Failure, match=message):
            store.manifest("moved")
        assert store.entries() == []


def test_an_unfinished_backup_is_never_listed_and_only_its_install_clears_it(store, tmp_path):
    store.begin(ABOUT)
    with pytest.raises(Failure):
        store.write(DUMP, cut_short())
    assert not list(tmp_path.iterdir())
    store.begin(ABOUT)
    store.write(DUMP, [b"killed before its manifest"])
    other = write_backup(store, install="b")
    assert [each.id for each in store.entries()] == [other] and len(list(tmp_path.iterdir())) == 2
    own = write_backup(store)
    assert {path.name for path in tmp_path.iterdir()} == {other, own}


def test_the_operators_secrets_get_their_roles(store, tmp_path):
    (tmp_path / "old").mkdir()
    with pytest.raises(Failure, match="not a finished backup"):
        store.manifest("old")
    keys = ("secretKeySecret", "site-receptor-ca", "site-receptor-work-signing", "site-tls")
    secrets = {key: {"name": key, "type": "Opaque", "data": {"a": "Yg=="}} for key in keys}
    (tmp_path / "old/secrets.yml").write_text(json.dumps({"secrets": secrets}))
    assert list(store.manifest("old")["secrets"]) == ["secret-key", "receptor-ca", "work-signing", "secret/site-tls"]
    with pytest.raises(Waiting, match="It has: old"):
        store.manifest("typo")
