"""Files as people write them, and the errors for those that cannot be read."""

import json

import pytest
import yaml

from support import from_file, from_spec, run_settings, secret

HEAD = "apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec:\n"
CLEAN = (
    HEAD
    + "  admin_user: józef\n  web_replicas: 2\n  task_replicas: 2\n"
    + "  tolerations: |\n    - key: a\n      operator: Exists\n"
)
DIGEST = "sha256:" + "ab" * 32


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="awx.yaml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return from_file(tmp_path / name)

    return write_and_read


def exported():
    resource = yaml.safe_load(CLEAN) | {"status": {"conditions": [{"lastTransitionTime": "2024-01-01T00:00:00Z"}]}}
    resource["metadata"] |= {
        "uid": "1",
        "generation": 3,
        "managedFields": [{"fieldsV1": {"f:spec": {}}}],
        "annotations": {"a": "{}"},
    }
    return resource


FORMS = {
    "bom": b"\xef\xbb\xbf" + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "utf-16-le": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
    "json": json.dumps(yaml.safe_load(CLEAN), indent="\t"),
    "anchors": CLEAN.replace(
        "  web_replicas: 2\n  task_replicas: 2", "  <<: {web_replicas: &n 2}\n  task_replicas: *n"
    ),
    "list": yaml.safe_dump({"apiVersion": "v1", "kind": "List", "metadata": {}, "items": [exported()]}),
    "export": yaml.safe_dump(exported()),
    "separators": f"# a comment\n---\n---\n{CLEAN}...\n---\n",
    "strings": CLEAN.replace("2", "'2'") + "  service_type: CLUSTERIP\n  create_preload_data: 'Yes'\n",
    "real-list": CLEAN.replace(": |", ":"),
    "unset": CLEAN + "  image: ''\n  web_tolerations:\n  replicas: ~\n  node_selector: ''\n  gitops: {flux: false}\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(read, form):
    result = read(FORMS[form])
    assert not result.errors and not result.warnings and result.objects == read(CLEAN).objects


def test_an_empty_storage_class_is_kept_only_for_the_database():
    result = from_spec({"postgres_storage_class": "", "projects_persistence": True, "projects_storage_class": ""})
    assert result.get("StatefulSet")["spec"]["volumeClaimTemplates"][0]["spec"]["storageClassName"] == ""
    assert "storageClassName" not in result.get("PersistentVolumeClaim")["spec"]


@pytest.mark.parametrize(
    ("image", "version", "expected"),
    [
        ("r.example.com:5000/redis", "7.10", "r.example.com:5000/redis:7.10"),
        ("redis", "007", "redis:007"),
        ("redis", "1234567e8", "redis:1234567e8"),
        ("redis", "2024-01-01", "redis:2024-01-01"),
        ("redis", DIGEST, f"redis@{DIGEST}"),
        ("redis", f"7@{DIGEST}", f"redis:7@{DIGEST}"),
        ("redis@sha256", "ab" * 32, f"redis@{DIGEST}"),
        (f"redis@{DIGEST}", "7", f"redis:7@{DIGEST}"),
        (f"redis:7@{DIGEST}", "", f"redis:7@{DIGEST}"),
        ("${IMAGE}", "", "${IMAGE}"),
    ],
)
def test_images_take_a_tag_a_digest_or_both(read, image, version, expected):
    result = read(f"{HEAD}  redis_image: {image}\n  redis_image_version: {version}\n")
    assert result.container("awx-web", "redis")["image"] == expected


def test_every_problem_is_reported_at_once_with_its_line(read):
    result = read(
        HEAD
        + """\
  replica: 2
  service_type: Node
  web_replicas: -1
  web_replicas: many
  tolerations:
    - key: a
      efect: NoSchedule
  web_resource_requirements: {requests: {memory: 2GB}}
  task_extra_volume_mounts: [{name: awx-project, mountPath: /x}]
  extra_settings: [{setting: A, value: hello}]
  gitops:
    database: {mode: external, hots: db}
  postgres_configuration_secret: db
  redis_image: redis:6
  redis_image_version: 7
---
apiVersion: v1
kind: Service
metadata: {name: mine}
spec: {ports: [{name: http}]}
"""
    )
    expected = {
        6: "spec.replica: unknown field; did you mean replicas?",
        7: "must be one of ClusterIP, NodePort, LoadBalancer",
        9: "repeated key, first on line 8",
        12: "spec.tolerations[0].efect: unknown field; did you mean effect?",
        13: "not a Kubernetes quantity",
        14: "the pod has no volume awx-project; did you mean awx-projects?",
        15: """value: "'hello'\"""",
        17: "spec.gitops.database.hots: unknown field; did you mean host?",
        20: "differs from that in redis_image",
        25: "spec.ports[0]: add port",
    }
    assert [line for line, words in expected.items() if not result.refused(f"awx.yaml:{line}:", words)] == []
    assert len(result.errors) == len(expected) + 1


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n\x00", "save it as UTF-8"),
        (CLEAN.encode("latin-1"), "save it as UTF-8"),
        (HEAD + "\treplicas: 1\n", "not tabs"),
        (HEAD + "  replicas:\xa01\n  admin_user: a\n", "no-break space"),
        (f"```yaml\n{HEAD}```\n", "Markdown fence"),
        (HEAD.replace("AWX", "awx"), "did you mean AWX?"),
        (HEAD + "  admin_user: {{ user }}\n", "template"),
        (HEAD + "  admin_user: {user}\n", "template"),
        (HEAD + "  admin_user: !vault x\n", "tags are not supported"),
        (HEAD + "  annotations: |\n    a: b\n    a: c\n", ":8: spec.annotations: repeated key"),
        (HEAD + "replicas: 1\n", "indent it under spec"),
        (HEAD + "---\n" + HEAD, "a stack has one AWX"),
        (HEAD + "  a: &a [*a]\n", "no finished anchor"),
        (HEAD + "  a: " + "[" * 100_000, "more than 64 levels"),
        (
            HEAD + "  a0: &a0 [x, x]\n" + "".join(f"  a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)),
            "100,000 values",
        ),
        (HEAD + "#" * 5_000_000, "larger than 4 MiB"),
        (
            HEAD + "---\n{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: a}}",
            "use networking.k8s.io/v1",
        ),
        (HEAD + "---\n{apiVersion: v1, kind: Secret, metadata: {name: a}}", "would wipe the live one"),
        (HEAD + "---\n{apiVersion: v1, kind: Service, metadata: {name: awx-service}}", "Service awx-service twice"),
        (HEAD + "  ingress_path: '/a; return 200'\n", "must be a path"),
        (HEAD + "  public_base_url: 'https://a/$host'\n", "must be an http or https URL"),
        (HEAD + "  ingress_path: /${P}\n", "placeholder cannot work"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 45 else "",
)
def test_refusals(read, content, words):
    result = read(content)
    assert result.refused("awx.yaml", words), result.errors


@pytest.mark.parametrize(
    ("spec", "limit"),
    [({}, 39), ({"metrics_utility_enabled": True}, 29), ({"metrics_utility_console_enabled": True}, 21)],
)
def test_the_limit_on_a_name(spec, limit):
    assert not from_spec(spec, name="a" * limit).errors
    assert from_spec(spec, name="a" * (limit + 1)).refused("metadata.name", f"the limit is {limit}")


@pytest.mark.parametrize(
    "text",
    [
        'kind: Secret\nstringData:\n  password: "hunter2\n',
        "kind: Secret\nstringData:\n  password: hunter2: x\n",
        "kind: Secret\nstringData:\n  password: *hunter2\n",
        "kind: Secret\nstringData:\n  password: !hunter2 x\n",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {password: hunter2!}\n",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {password: [hunter2]}\n",
        HEAD + "  extra_settings: [{setting: EMAIL_HOST_PASSWORD, value: hunter2}]\n",
        HEAD + "  extra_settings: [{setting: PROXY, value: 'http://u:hunter2@proxy'}]\n",
    ],
)
def test_no_message_holds_a_secret_value(read, text):
    errors = read(text if text.startswith(HEAD) else f"{HEAD}---\n{text}").errors
    assert errors and "hunter2" not in str(errors)


@pytest.mark.parametrize(
    "value", ["INFO", "DEBUG", "all", "ldap", "a b", "", "1.2.3", "x.example.com", "return 1", "true"]
)
def test_a_setting_that_cannot_be_meant_as_python(value):
    assert from_spec({"extra_settings": [{"setting": "A", "value": value}]}).refused(
        "extra_settings[0].value", "value: "
    )


def test_settings_may_use_what_is_in_scope_and_are_not_run(tmp_path):
    values = {
        "A": f"open({str(tmp_path / 'ran')!r}, 'w')",
        "B": "[x for x in (A, MAX_PAGE_SIZE)]; import json",
        "C": "json.loads(os.environ['X'])",
        "D": "${COUNT}",
        "LOGGING['version']": "1\n    if B:\n        E = 2",
    }
    result = from_spec({"extra_settings": [{"setting": name, "value": value} for name, value in values.items()]})
    assert not result.errors and not (tmp_path / "ran").exists()
    assert from_spec({"extra_settings": [{"setting": "A B", "value": 1}]}).refused("cannot be assigned to")
    assert from_spec({"extra_settings": [{"setting": "A", "value": None}]}).refused("value: is required")


def test_an_exported_claim_loses_what_the_server_added():
    metadata = {
        "name": "data",
        "uid": "1",
        "ownerReferences": [{"kind": "AWX"}],
        "finalizers": ["kubernetes.io/pvc-protection"],
    }
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "status": {"phase": "Bound"}}
    result = from_spec({}, claim)
    assert result.get("PersistentVolumeClaim")["metadata"].keys() == {"name", "namespace", "labels", "annotations"}
    assert result.warned("ownerReferences", "left out")


def test_only_a_secret_with_just_the_key_is_immutable():
    assert from_spec({}, secret("awx-secret-key", secret_key="k")).get("Secret")["immutable"] is True
    assert "immutable" not in from_spec({}, secret("awx-secret-key", secret_key="k", other="x")).get("Secret")


def test_a_mount_may_name_a_volume_that_only_the_operators_pod_had():
    spec = {"ldap_cacert_secret": "ca", "task_extra_volume_mounts": [{"name": "awx-ldap-cacert", "mountPath": "/ca"}]}
    assert "awx-ldap-cacert" in [volume["name"] for volume in from_spec(spec).pod("awx-task")["volumes"]]


DEFAULTS = """\
spec:
  replicas: 2
  admin_user: ops
  web_resource_requirements:
    limits: {cpu: 2}
    requests: {cpu: 1}
"""


def test_defaults_merge_under_a_stack(read):
    read(DEFAULTS, "stacks/_defaults.yaml")
    result = read(HEAD + "  replicas: null\n  web_resource_requirements: {limits: {memory: 1Gi}}\n", "stacks/a.yaml")
    assert (result.stack.spec.replicas, result.stack.spec.admin_user) == (1, "ops")
    assert result.container("awx-web")["resources"] == {
        "limits": {"memory": "1Gi", "cpu": "2"},
        "requests": {"cpu": "1"},
    }


def test_an_error_names_the_file_that_the_value_came_from(read, tmp_path):
    read(DEFAULTS.replace("cpu: 2", "cpu: two"), "stacks/_defaults.yaml")
    read(HEAD + "  web_resource_requirements: {limits: {memory: much}}\n", "stacks/a/awx.yaml")
    result = from_file(tmp_path / "stacks/a")
    assert result.refused("_defaults.yaml:5:", "limits.cpu") and result.refused("a/awx.yaml:6:", "limits.memory")


def test_the_secret_key_is_read_as_the_operator_did():
    assert run_settings(from_spec())["SECRET_KEY"] == b"the-key"
