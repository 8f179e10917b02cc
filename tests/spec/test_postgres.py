"""The managed database's images, settings and connections."""

import pytest

from support import INPUTS, from_file, from_spec

SCLORG = "quay.io/sclorg/postgresql-{}:latest".format
OFFICIAL = "docker.io/library/postgres:{}".format


def database(spec=None, **options):
    return from_spec({**(spec or {}), "gitops": {"database": options}})


def image(name, tag="latest"):
    return {"postgres_image": name, "postgres_image_version": tag}


def server(result, major=15):
    return result.container(f"awx-postgres-{major}", "postgres")


def limit(result):
    return {each["name"]: each["value"] for each in server(result)["env"]}.get("AWX_GITOPS_MAX_CONNECTIONS")


def setting(name, value):
    return {"postgres_extra_settings": [{"setting": name, "value": value}]}


@pytest.mark.parametrize(
    ("old", "new", "images"),
    [
        (15, 16, (SCLORG("15-c9s"), SCLORG("16-c9s"))),
        (16, 17, (SCLORG("16-c9s"), OFFICIAL(17))),
        (17, 18, (OFFICIAL(17), SCLORG("18-c9s"))),
        (14, 17, (OFFICIAL(14), OFFICIAL(17))),
    ],
)
def test_default_images_are_ones_that_are_built(old, new, images):
    result = database(version=new, upgrade_from=old)
    assert (server(result, old)["image"], server(result, new)["image"]) == images
    families = ["sclorg" if "sclorg" in each else "official" for each in images]
    assert [server(result, major)["command"][-1] for major in (old, new)] == families
    assert not result.warnings


def test_backups_of_an_external_17_use_an_image_that_exists():
    result = from_file(INPUTS / "cases/external-postgres-17.yaml")
    assert result.container("awx-backup", "postgres-tools")["image"] == OFFICIAL(17)


@pytest.mark.parametrize(
    ("spec", "options", "words"),
    [
        (image("quay.io/sclorg/postgresql-17-c9s"), {"version": 17}, "no PostgreSQL 17 on c9s"),
        (image("quay.io/sclorg/postgresql-16-c10s"), {"version": 16, "upgrade_from": 15}, "no PostgreSQL 15 on c10s"),
        (image("registry.redhat.io/rhel9/postgresql-18"), {"version": 18, "upgrade_from": 17}, "17 on rhel9"),
        (image("postgis/postgis", "16-3.4"), {"version": 16, "upgrade_from": 15}, "set upgrade_from_image"),
        (image("postgres", "15"), {"version": 16, "upgrade_from": 15}, "but the upgrade is to 16"),
        ({}, {"version": 16, "upgrade_from": 15, "upgrade_from_image": "postgres:13"}, "but upgrade_from is 15"),
    ],
)
def test_an_image_that_cannot_work_is_refused(spec, options, words):
    assert database(spec, **options).refused(words)


@pytest.mark.parametrize(
    ("name", "tag", "stated", "starts_as", "user", "guessed"),
    [
        ("postgres", "15", None, "official", 999, False),
        ("mirror.example.com/postgres", "15-alpine", None, "official", 70, False),
        ("mirror.example.com/postgresql-15", "1", None, "sclorg", 26, False),
        ("postgis/postgis", "15-3.4", None, "official", 999, True),
        ("mirror.example.com/db", "1", None, "sclorg", 26, True),
        ("mirror.example.com/db", "1", "sclorg", "sclorg", 26, False),
        ("mirror.example.com/db", "1", "official", "official", 999, False),
        ("mirror.example.com/db", "1", "official-alpine", "official", 70, False),
        ("mirror.example.com/postgres", "15", "sclorg", "sclorg", 26, False),
    ],
)
def test_the_family_is_stated_or_told_or_guessed(name, tag, stated, starts_as, user, guessed):
    result = database(image(name, tag), image_family=stated)
    assert server(result)["command"][-1] == starts_as
    assert result.pod("awx-postgres-15")["securityContext"]["runAsUser"] == user
    assert result.warned("guessed", "gitops.database.image_family") == guessed


def test_the_old_server_has_a_family_of_its_own():
    upgrade = {"version": 16, "upgrade_from": 15, "upgrade_from_image": "mirror.example.com/db:15"}
    assert database(**upgrade).warned("guessed", "upgrade_from_image_family")
    for result in (
        database(**upgrade, upgrade_from_image_family="official"),
        database(image("mirror.example.com/db", "16"), **upgrade, image_family="official"),
    ):
        assert server(result)["command"][-1] == "official" and not result.warnings


def test_the_misspelt_unit_is_refused_with_its_line():
    result = from_file(INPUTS / "changes/revert-leaves-database-down.yaml")
    assert result.refused("revert-leaves-database-down.yaml:7", "shared_buffers", "MB")


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (setting("shared_bufers", "256MB"), "did you mean shared_buffers?"),
        (setting("shared_buffers", "256Mi"), "one of B, kB, MB, GB, TB"),
        (setting("shared_buffers", "1kB"), "must be from 16 to"),
        (setting("statement_timeout", "5m"), "one of us, ms, s, min, h, d"),
        (setting("max_connections", "many"), "must be a number"),
        (setting("max_connections", "0"), "must be from 1 to"),
        (setting("fsync", "disabled"), "must be on or off"),
        (setting("wal_level", "logic"), "one of minimal, replica, logical"),
        (setting("log_statement", True), "one of none, ddl, mod, all"),
        (setting("wal_keep_segments", "8"), "PostgreSQL 15 has no parameter"),
        (setting("port", "5433"), "use port 5432"),
        ({"postgres_extra_args": ["--work-mem=4mb"]}, "work_mem must be a number"),
        ({"postgres_extra_args": ["-c max_connections=500"]}, "as two items"),
        ({"postgres_extra_args": ["-c"]}, "as two items"),
        ({"postgres_extra_args": ["max_connections=500"]}, "put an item `-c` before"),
    ],
)
def test_a_setting_that_would_stop_the_server_is_refused(spec, words):
    assert from_spec(spec).refused("spec.postgres_extra_", words)


@pytest.mark.parametrize(
    "spec",
    [
        setting("Shared_Buffers", "0.5 GB"),
        setting("shared_buffers", "${BUFFERS}"),
        setting("log_file_mode", "0777"),
        setting("log_min_duration_statement", -1),
        setting("fsync", False),
        setting("wal_level", "hot_standby"),
        setting("pg_stat_statements.max", 1000),
        setting("search_path", ""),
        {"postgres_extra_args": ["-F", "-d", "1", "-cwork_mem=1MB", "-c", "${MORE}", "-c", "work_mem=$(WORK_MEM)"]},
    ],
)
def test_a_setting_that_the_server_takes_is_accepted(spec):
    result = from_spec(spec)
    assert (result.errors, result.warnings) == ([], [])


def test_both_servers_of_an_upgrade_must_take_the_settings():
    assert database(setting("io_method", "sync"), version=18, upgrade_from=16).refused("PostgreSQL 16 has no")
    assert not database(setting("io_method", "sync"), version=18).errors


def test_what_is_not_known_is_not_refused():
    assert not database(setting("of_the_future", 1), version=30).errors
    fork = database(image("example.com/fork") | setting("its_own", 1), image_family="official")
    assert fork.warned("no parameter its_own")


def test_connections_grow_with_the_pods_in_few_steps():
    assert limit(from_file(INPUTS / "cases/max-connections.yaml")) == "1000"
    assert [limit(from_spec({"replicas": count})) for count in (0, 1, 4, 5, 10, 11)] == [
        *["500"] * 3,
        "1000",
        "1000",
        "2000",
    ]
    assert limit(from_spec({"uwsgi_processes": 150})) == "1000"
    assert limit(from_spec({"extra_settings": [{"setting": "JOB_EVENT_WORKERS", "value": 130}]})) == "1000"


@pytest.mark.parametrize(
    "own",
    [
        setting("max_connections", 150),
        {"postgres_extra_args": ["-c", "max_connections=150"]},
        {"postgres_extra_args": ["--max-connections=150"]},
        {"postgres_extra_args": ["-N150"]},
    ],
)
def test_the_users_own_limit_wins(own):
    few, many = from_spec(own), from_spec(own | {"replicas": 9})
    assert limit(few) is None and server(few) == server(many)
    assert not few.warnings and many.warned("max_connections is too low")
