"""What the tests of backups, restores and upgrades share."""

import json
import secrets
from contextlib import contextmanager

from harness import Bucket, Namespace, Stack, wait_for
from harness.cluster import has_condition

PATIENCE = 600
NEVER = "0 0 29 2 *"
# Loading this table stalls until the role `proceed` exists, so a test can act in the very middle of a load.
STALLING_TABLE = """
    CREATE FUNCTION stall() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
        WHILE current_setting('application_name') = 'awx-gitops-tool'
            AND NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'proceed') LOOP PERFORM pg_sleep(0.2); END LOOP;
        RETURN true;
    END $$;
    CREATE TABLE stalling (n integer CHECK (public.stall()));
    INSERT INTO stalling VALUES (1);
"""


class Database:
    """A PostgreSQL pod, reached through its socket."""

    def __init__(self, namespace: Namespace, selector: str, user: str = "awx"):
        self.namespace, self.selector, self.user = namespace, selector, user

    @classmethod
    def of(cls, stack: Stack, major: int = 15) -> "Database":
        return cls(stack.namespace, f"statefulset.kubernetes.io/pod-name={stack.name}-postgres-{major}-0")

    def exec(self, *command: str, **options) -> str:
        return self.namespace.exec(self.namespace.ready_pod(self.selector, PATIENCE), *command, **options)

    def sql(self, query: str, user: str = "", check: bool = True) -> str:
        psql = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-U", user or self.user, "-d", "awx"]
        return self.exec(*psql, input=query, check=check).strip()

    def accepts_writes(self) -> bool:
        return self.sql("SHOW transaction_read_only") == "off"

    def wait_for_tool(self, event: str) -> None:
        query = f"SELECT 1 FROM pg_stat_activity WHERE application_name = 'awx-gitops-tool' AND wait_event = '{event}'"
        wait_for(lambda: self.sql(query, "postgres", check=False), f"a tool to wait for {event}", PATIENCE, 2)

    def proceed(self) -> None:
        self.sql("CREATE ROLE proceed", "postgres")

    @contextmanager
    def blocking_dumps(self):
        hold = "BEGIN; LOCK django_session; SELECT pg_sleep(3600)"
        # The server is PID 1 and inherits this process. It would take a failed child for a crashed backend.
        self.exec("sh", "-c", f"(PGAPPNAME=blocker psql -U postgres -d awx -c '{hold}' || true) >/dev/null 2>&1 &")
        blocker = "FROM pg_stat_activity WHERE application_name = 'blocker' AND wait_event = 'PgSleep'"
        wait_for(lambda: self.sql(f"SELECT 1 {blocker}", "postgres"), "the lock")
        yield
        self.sql(f"SELECT pg_terminate_backend(pid) {blocker}", "postgres")


def without_awx_pods(stack: Stack) -> Stack:
    stack.spec["replicas"] = 0
    return stack


def gitops(stack: Stack) -> dict:
    return stack.spec.setdefault("gitops", {})


def use_version(stack: Stack, major: int, upgrade_from: int | None = None) -> None:
    images = stack.namespace.cluster.images
    image = {13: images.postgres_13, 15: images.postgres, 16: images.postgres_16}
    stack.use_image(image[major], "postgres_image")
    upgrade = {"upgrade_from": upgrade_from, "upgrade_from_image": image[upgrade_from]} if upgrade_from else {}
    gitops(stack)["database"] = {"version": major, **upgrade}


def use_bucket(stack: Stack, bucket: Bucket, **options: object) -> None:
    credentials = {"AWS_ACCESS_KEY_ID": bucket.access_key, "AWS_SECRET_ACCESS_KEY": bucket.secret_key}
    stack.add_secret("bucket", RESTIC_PASSWORD="it's a $ecret", **credentials)
    s3 = {"endpoint": bucket.endpoint, "bucket": bucket.name, "prefix": "awx", "secret": "bucket"}
    gitops(stack)["backup"] = {
        "schedule": NEVER,
        "s3": s3 | {"image": stack.namespace.cluster.images.restic},
        **options,
    }


def declare(stack: Stack, kind: str, name: str, **spec: object) -> None:
    """Put an AWXBackup or AWXRestore beside the stack, in place of any of that kind."""
    resource = {"apiVersion": "awx.ansible.com/v1beta1", "kind": kind, "metadata": {"name": name}}
    withdraw(stack, kind)
    stack.documents.append(resource | {"spec": {"deployment_name": stack.name, **spec}})


def withdraw(stack: Stack, kind: str) -> None:
    stack.documents = [each for each in stack.documents if each["kind"] != kind]


def deliver(stack: Stack) -> None:
    """Apply with kubectl, and prune as Argo CD and Flux would."""
    stack.apply()
    for kind in ("Job", "StatefulSet"):
        wanted = {each["metadata"]["name"] for each in stack.objects(kind)}
        if stale := stack.namespace.names(kind, f"awx-gitops/instance={stack.name}") - wanted:
            stack.namespace.kubectl("delete", kind, *stale, "--wait=false")


def job_of(stack: Stack, part: str) -> str:
    (name,) = (n for job in stack.objects("Job") if (n := job["metadata"]["name"]).startswith(f"{stack.name}-{part}"))
    return name


def outcome(namespace: Namespace, job: str) -> str:
    def ended() -> str | None:
        found = namespace.get("job", job)
        return next((result for result in ("Complete", "Failed") if has_condition(found, result)), None)

    return wait_for(ended, f"the Job {job} to end", 2 * PATIENCE)


def settle(stack: Stack) -> None:
    for job in stack.objects("Job"):
        assert outcome(stack.namespace, job["metadata"]["name"]) == "Complete"


def log_of(namespace: Namespace, job: str) -> str:
    return namespace.logs(f"job-name={job}")


def wait_for_log(namespace: Namespace, job: str, text: str) -> None:
    wait_for(lambda: text in log_of(namespace, job), f"{job} to log {text!r}", PATIENCE)


def start_backup(stack: Stack) -> str:
    name = f"by-hand-{secrets.token_hex(3)}"
    stack.namespace.kubectl("create", "job", name, f"--from=cronjob/{stack.name}-backup")
    return name


def back_up(stack: Stack) -> str:
    """Returns the log."""
    job = start_backup(stack)
    assert outcome(stack.namespace, job) == "Complete"
    return log_of(stack.namespace, job)


def kill(namespace: Namespace, job: str, container: str) -> None:
    """As the kernel does when memory runs out: every process of one container, with no warning."""
    (pod,) = (p for p in namespace.list("pods", f"job-name={job}") if p["status"]["phase"] == "Running")
    namespace.exec(pod["metadata"]["name"], "sh", "-c", "kill -9 -1", container=container, check=False)


def run_again(stack: Stack, job: str) -> str:
    """As a reinstall would. Returns the log."""
    stack.namespace.kubectl("delete", "job", job, "--cascade=foreground")
    stack.namespace.apply(*(each for each in stack.objects("Job") if each["metadata"]["name"] == job))
    assert outcome(stack.namespace, job) == "Complete"
    return log_of(stack.namespace, job)


class Shell:
    """A pod with PostgreSQL's client programs, and with claims mounted at /tmp/<claim>."""

    def __init__(self, namespace: Namespace, *claims: str):
        self.namespace = namespace
        container = {
            "name": "shell",
            "image": namespace.cluster.images.postgres,
            "command": ["sleep", "infinity"],
            "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
            "volumeMounts": [{"name": claim, "mountPath": f"/tmp/{claim}"} for claim in claims],
        }
        identity = {"runAsNonRoot": True, "runAsUser": 1000, "fsGroup": 1000}
        spec = {
            "terminationGracePeriodSeconds": 1,
            "securityContext": identity | {"seccompProfile": {"type": "RuntimeDefault"}},
            "containers": [container],
            "volumes": [{"name": claim, "persistentVolumeClaim": {"claimName": claim}} for claim in claims],
        }
        metadata = {"name": "shell", "labels": {"app": "shell"}}
        namespace.apply({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})

    def __call__(self, script: str, input: str | None = None) -> str:
        pod = self.namespace.ready_pod("app=shell", PATIENCE)
        return self.namespace.exec(pod, "bash", "-ec", script, input=input).strip()

    def backups(self, claim: str = "awx-backup-claim") -> dict[str, dict]:
        """The manifest in each folder that is not hidden."""
        listing = self(f"cd /tmp/{claim}; for f in $(ls -I lost+found); do echo $f $(cat $f/backup.json); done")
        return {line.split()[0]: json.loads(line.partition(" ")[2]) for line in listing.splitlines()}
