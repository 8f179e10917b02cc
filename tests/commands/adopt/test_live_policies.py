"""`adopt` checks the namespace's NetworkPolicies before it changes anything."""

import pytest
import yaml
from simulated_install import operator_objects
from test_adopt_plan import Adoption

from support import INPUTS, load_yaml


@pytest.fixture
def policies():
    text = (INPUTS / "cases/own-default-deny.yaml").read_text().replace("awx-web, awx-task", "demo-web, demo-task")
    return [each | {"metadata": each["metadata"] | {"namespace": "awx"}} for each in [*yaml.safe_load_all(text)][1:]]


def adoption(tmp_path, policies):
    return Adoption(tmp_path / "stacks/demo", [*operator_objects(), *policies])


@pytest.mark.parametrize("remedy", ["copy", "option"])
def test_a_default_deny_blocks_until_the_stack_provides_for_it(tmp_path, policies, remedy):
    cluster = adoption(tmp_path, policies)
    assert "The NetworkPolicy closed would keep the stack's pods from DNS, the API server, the" in cluster.blockers()
    (resource,) = load_yaml(cluster.file)
    if remedy == "option":
        resource["spec"].setdefault("gitops", {})["network_policy"] = True
    cluster.file.write_text(yaml.safe_dump_all([resource, *(policies if remedy == "copy" else ())]))
    assert not cluster.blockers()


def test_policies_that_let_the_jobs_through_block_nothing(tmp_path, policies):
    policies[1]["spec"]["podSelector"] = {"matchLabels": {"awx-gitops/instance": "demo"}}
    assert not adoption(tmp_path, policies).blockers()
