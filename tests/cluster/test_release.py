"""What users stored with a release opens whole today."""

import gzip
import json

import yaml
from harness.backups import back_up, declare, gitops
from harness.jobs import complete
from harness.promises import assert_retained, retained

from support import ROOT

RELEASE = ROOT / "tests/release/a666769"


def install_release(stack):
    """Apply the recorded output, and make the stack say what it was made from."""
    images = stack.namespace.cluster.images
    text = gzip.decompress((RELEASE / "installed.k8s.yaml.gz").read_bytes()).decode()
    for name, image in {"awx": images.awx, "sclorg": images.postgres, "redis": images.redis, "ee": images.ee}.items():
        text = text.replace(f"release.test/{name}:1", image)
    objects = list(yaml.safe_load_all(text.replace("release-namespace", stack.namespace.name)))
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    stack.namespace.kubectl("apply", "-f-", input=listing)
    gitops(stack).update(yaml.safe_load((RELEASE / "installed.yaml").read_bytes())["spec"]["gitops"])
    for job in (found["metadata"]["name"] for found in objects if found["kind"] == "Job"):
        complete(stack.namespace, job)
    stack.awx.wait_ready(jobs=())
    return stack.awx


def test_todays_output_applies_over_the_releases_and_restores_its_backup(stack, namespace):
    awx = install_release(stack)
    password = awx.admin_password()
    awx.store_credential("from the release")
    notes = "SELECT string_agg(text, ',' ORDER BY text) FROM notes"
    awx.database.sql("CREATE TABLE notes AS SELECT 'backed up' AS text")
    back_up(stack)
    awx.database.sql("INSERT INTO notes VALUES ('later')")
    before = retained(namespace)

    stack.install()
    assert_retained(namespace, before)
    assert awx.database.sql(notes) == "backed up,later"
    assert awx.can_log_in(password) and awx.read_credential() == "from the release"

    declare(stack, "AWXRestore", "back", force_drop_db=True)
    stack.install()
    assert awx.database.sql(notes) == "backed up"
    assert awx.can_log_in(password) and awx.read_credential() == "from the release"
