"""The healer's place in a stack, and its rights."""

from support import from_spec

NAME = "awx-postgres-healer"


def test_it_may_touch_only_the_servers_of_its_stack():
    result = from_spec({"gitops": {"database": {"version": 16, "upgrade_from": 15}}})
    assert [
        (rule["resources"], rule["resourceNames"], rule["verbs"]) for rule in result.get("Role", NAME)["rules"]
    ] == [
        (["statefulsets"], ["awx-postgres-15", "awx-postgres-16"], ["get"]),
        (["pods"], ["awx-postgres-15-0", "awx-postgres-16-0"], ["get", "delete"]),
    ]
    assert not [volume for volume in result.pod(NAME)["volumes"] if "secret" in volume]


def test_an_external_database_has_none():
    assert NAME not in from_spec({"gitops": {"database": {"mode": "external"}}}).pods()


def test_it_takes_the_limits_that_a_quota_may_demand():
    resources = {"limits": {"cpu": "100m", "memory": "256Mi"}}
    assert (
        from_spec({"init_container_resource_requirements": resources}).container(NAME, "healer")["resources"]
        == resources
    )
