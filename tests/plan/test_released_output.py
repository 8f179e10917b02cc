"""Upgrading this tool alone is never unsafe.

release/a666769.tar.xz is the output folder that this release wrote for the stacks in SOURCES. It is never edited.
"""

import tarfile
from pathlib import Path

import pytest
from planning import gitops, output

from awx_gitops.plan import make_plan
from awx_gitops.synthesis import build_stacks, render_stacks
from support import ROOT

HERE = Path(__file__).parent
SOURCES = [HERE / "release/stacks", ROOT / "tests/release/a666769/stacks"]


@pytest.fixture(scope="module")
def released():
    with tarfile.open(HERE / "release/a666769.tar.xz") as tar:
        return {each.name[2:]: tar.extractfile(each).read().decode() for each in tar if each.isfile()}


@pytest.fixture(scope="module")
def plans(released):
    built = build_stacks(SOURCES, warn=lambda _: None)
    current = {path: text for files in render_stacks(built) for path, text in files.items()}
    return {plan.stack: plan for plan in make_plan(released, current)}


def test_no_stack_is_unsafe(plans):
    assert len(plans) == 10 and {plan.status for plan in plans.values()} == {"changed"}
    assert {name: plan.unsafe for name, plan in plans.items() if plan.unsafe} == {}


def test_a_restore_or_import_that_was_there_before_is_not_taken_for_a_new_one(plans):
    assert any("-restore-back-" in job for job in plans["everything"].jobs)
    assert not [name for name, plan in plans.items() if plan.replaces_data]


def test_moving_the_namespace_to_its_own_file_neither_adds_nor_removes_it(plans):
    plan = plans["production"]
    assert "Namespace awx" not in (*plan.added, *plan.changed, *plan.removed)


def test_released_task_pods_drain_only_if_they_were_told_to(plans):
    assert plans["awx"].running_jobs.fate == "ended"
    assert (plans["guessed"].running_jobs.fate, plans["guessed"].running_jobs.seconds) == ("drained", 600)


def test_a_database_that_the_release_did_not_protect_is_deleted_when_it_leaves(released):
    new = output(gitops(database={"mode": "external"}), file="external", namespace="external")
    (plan,) = make_plan(released, new, whole=False)
    assert any("postgresql database is not yet protected" in hazard.problem for hazard in plan.unsafe)
