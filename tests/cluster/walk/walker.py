"""Takes a walk's steps on a cluster. Apart from the kills, it touches the stack only as its delivery does."""

import copy
import itertools
from collections import Counter

from harness import Stack, wait_for
from harness.backups import NEVER, Shell, backup, declare, gitops, use_version
from harness.cluster import has_condition
from harness.database import PSQL, Database
from harness.delivery import ArgoCd
from harness.faults import limit, named, never_ready_version
from harness.jobs import complete, job_of, pods_of, settle
from harness.playbooks import Launcher, Playbooks
from harness.servers import wait_until_down, wait_until_up
from harness.status import recover_secrets, wait_until_well

from walk.model import Rows, decrypt
from walk.steps import DATABASE_FAULTS, MAJORS, Step, next_major
from walk.truth import compare_with_status, faults

PASSWORD = "a credential's password"
PROJECTS, BACKUPS = "/tmp/awx-projects-claim", "/tmp/awx-backup-claim"
_NOWHERE = {"example.com/pool": "none"}
_READ = """
    SELECT id, inputs::json->>'password', (SELECT string_agg(n::text, ' ') FROM walk)
    FROM main_credential WHERE name = 'walk'
"""
_CONTENT = "controller_organizations: [{name: Change %d}]"
_SMALL_VOLUMES = {
    "postgres_storage_requirements": {"requests": {"storage": "400Mi"}},
    "projects_persistence": True,
    "projects_storage_size": "50Mi",
    "projects_storage_access_mode": "ReadWriteOnce",
}
_BACKUPS = {"schedule": NEVER, "projects": True, "storage_size": "100Mi"}


class Walker:
    def __init__(self, stack: Stack):
        self.stack, self.namespace = stack, stack.namespace
        self.major = MAJORS[0]
        # Each number is written to a table, and as a file to the projects claim.
        self.rows, self.files = Rows(), Rows()
        self.backups: list[Rows] = []
        # What is wrong with the last commit, and the backup that it asks to restore.
        self.fault = ""
        self.doomed_restore: tuple[str, int] | None = None
        self.installed = self.is_at_rest = True
        self.changes = Counter()
        self.numbers = itertools.count(1)

    def start(self) -> None:
        stack = self.stack
        stack.spec |= _SMALL_VOLUMES
        gitops(stack)["backup"] = dict(_BACKUPS)
        if self.namespace.cluster.in_lab:
            stack.spec |= {"postgres_storage_class": "limited", "projects_storage_class": "limited"}
            gitops(stack)["backup"]["storage_class"] = "limited"
        if isinstance(stack.delivery, ArgoCd):
            # Otherwise it parses the API's schema for each object. Other tests leave that on.
            stack.delivery.sync_options.append("Validate=false")
        stack.content = {"people.yaml": _CONTENT % 0}
        stack.use_image(self.namespace.cluster.images.awx_older)
        use_version(stack, self.major)
        playbooks = Playbooks(stack)
        self.deliver()
        self.converge()
        playbooks.create_project()
        self.template = playbooks.template
        stack.awx.store_credential(PASSWORD, "walk")
        Database.of(stack, self.major).sql("CREATE TABLE walk (n integer)")
        self.shell = Shell(self.namespace, "awx-backup-claim", "awx-projects-claim")
        self.shell(f"mkdir {PROJECTS}/walk")

    def take(self, step: Step) -> None:
        if step.action in ("launch", "drain", "lose", "fill") and not self.is_at_rest:
            self.come_to_rest()
        self.is_at_rest = False
        getattr(self, step.action.replace(" ", "_"))(step)
        self.write()
        if self.installed and not (step.hasty or self.fault):
            self.come_to_rest()
        else:
            compare_with_status(self.stack, self.sql)

    def come_to_rest(self) -> None:
        self.converge()
        self.await_write()
        wait_until_well(self.stack)
        wait_for(lambda: not faults(self.stack, self.sql), "the stack to be as well as status says", 15)
        assert (
            self.sql(f"SELECT count(*) FROM main_organization WHERE name = 'Change {self.changes['content']}'") == "1"
        )
        self.files.check(set(map(int, self.shell(f"ls {PROJECTS}/walk").split())))
        self.write_file()
        self.is_at_rest = True

    def finish(self) -> None:
        """After the last good commit, AWX itself must agree."""
        self.come_to_rest()
        assert self.stack.awx.read_credential("walk") == PASSWORD
        self.launch(Step("launch"))

    # The steps.

    def commit(self, step: Step) -> None:
        stack = self.stack
        # Each change goes back and forth, since kubectl treats a return to an earlier commit differently.
        self.changes[step.detail] += 1
        odd = self.changes[step.detail] % 2
        match step.detail:
            case "database setting":
                stack.spec["postgres_extra_settings"] = [{"setting": "work_mem", "value": f"{4 + odd}MB"}]
            case "AWX setting":
                stack.spec["extra_settings"] = [{"setting": "MAX_PAGE_SIZE", "value": 200 + odd}]
            case "content":
                stack.content = {"people.yaml": _CONTENT % self.changes["content"]}
            case "backups before migrations":
                gitops(stack)["backup"]["before_migration"] = not odd
            case "newer AWX":
                stack.use_image(self.namespace.cluster.images.awx_newer)
            case "tidy up":
                use_version(stack, self.major)
                stack.documents = []
        self.deliver()

    def bad_commit(self, step: Step) -> None:
        self.fault = step.detail
        if self.fault == "quota":
            limit(self.namespace, pods=0)
        self.deliver()
        if step.hasty:
            return
        if self.fault in DATABASE_FAULTS:
            wait_until_down(self.stack, self.major)
        elif self.fault in ("lone version", "upgrade to a missing image"):
            wait_until_down(self.stack, next_major(self.major))
        elif self.fault == "AWX version":
            newer = "SELECT hostname FROM main_instance WHERE version = '99.0.0'"
            wait_for(lambda: self.sql(newer), "the newer node to join", self.namespace.patience, 3)

    def revert(self, step: Step) -> None:
        if self.fault == "quota":
            self.namespace.kubectl("delete", "resourcequota", "test")
        self.fault, self.doomed_restore = "", None
        self.deliver()

    def backup(self, step: Step) -> None:
        declare(self.stack, "AWXBackup", f"number-{len(self.backups) + 1}")
        certain = set(self.rows.must)
        self.deliver()
        self.write()
        self.finish_job("backup-number")
        self.backups.append(Rows(certain, set(self.rows.may)))

    def restore(self, step: Step) -> None:
        self.declare_restore(f"number-{next(self.numbers)}", step.detail)
        self.deliver()
        # The backup's projects are moved over the present ones, so no file goes.
        self.rows = self.backups[step.detail - 1].copy()
        # This write races with the restore, which may undo it.
        self.write(check=False)
        self.finish_job("restore", step.victim)

    def restore_while_down(self, step: Step) -> None:
        """It cannot start, and the revert takes it away again, so it must never happen."""
        self.doomed_restore = f"doomed-{next(self.numbers)}", step.detail
        self.deliver()

    def upgrade(self, step: Step) -> None:
        use_version(self.stack, next_major(self.major), upgrade_from=self.major)
        self.deliver()
        self.write()
        self.finish_job("upgrade", step.victim)
        self.write()
        self.major = next_major(self.major)

    def kill(self, step: Step) -> None:
        self.end(step.detail)

    def launch(self, step: Step) -> None:
        assert "done" in Launcher(self.stack).launch(template=self.template).output()

    def drain(self, step: Step) -> None:
        """Two commits while a job runs, the second while its pod drains."""
        job = Launcher(self.stack).launch_lasting(self.template)
        self.commit(Step("commit", "AWX setting"))
        self.namespace.wait_for_log(named(self.stack, "task"), f"Draining: waiting for job {job.number} ")
        self.commit(Step("commit", "AWX setting"))
        compare_with_status(self.stack, self.sql)
        job.let_end()
        assert "lasted" in job.output()

    def lose(self, step: Step) -> None:
        name = f"{self.stack.name}-{step.detail}"
        values = self.namespace.secret(name)
        self.namespace.kubectl("delete", "secret", name)
        assert not compare_with_status(self.stack, self.sql)["well"]
        assert recover_secrets(self.stack).returncode == 0
        assert (self.namespace.secret(name) == values) is True  # With no value in the report of a failure.

    def fill(self, step: Step) -> None:
        def run(script: str) -> str:
            if step.detail == "database":
                return Database.of(self.stack, self.major).exec("sh", "-c", script.format('"$(dirname $PGDATA)"'))
            return self.shell(script.format(PROJECTS if step.detail == "projects" else BACKUPS))

        run("! cat /dev/zero >{}/filling")
        if step.detail == "backups":
            assert backup(self.stack, "now", by_name=True, check=False).returncode == 1
        assert not compare_with_status(self.stack, self.sql)["well"]
        run("rm {}/filling")
        if step.detail == "backups":
            backup(self.stack, "now", by_name=True)

    def uninstall(self, step: Step) -> None:
        self.stack.delete()
        self.installed = False

    def reinstall(self, step: Step) -> None:
        self.installed = True
        self.deliver()

    # What the steps are made of.

    def declare_restore(self, name: str, backup: int) -> None:
        source = {"backup_name": f"number-{backup}", "backup_pvc": f"{self.stack.name}-backup-claim"}
        declare(self.stack, "AWXRestore", name, force_drop_db=True, **source)

    def deliver(self) -> None:
        """The good spec, with the present fault laid over it."""
        stack = self.stack
        good = copy.deepcopy((stack.spec, stack.documents))
        if self.doomed_restore:
            self.declare_restore(*self.doomed_restore)
        self.add_fault()
        stack.apply()
        stack.spec, stack.documents = good

    def add_fault(self) -> None:
        spec = self.stack.spec
        match self.fault:
            case "database setting":
                spec["postgres_extra_args"] = ["-c", "shared_preload_libraries=misspelt"]
            case "database image":
                spec["postgres_image_version"] = "missing"
            case "database node":
                spec["postgres_selector"] = _NOWHERE
            case "every node":
                spec |= {"postgres_selector": _NOWHERE, "node_selector": _NOWHERE}
            case "lone version":
                use_version(self.stack, next_major(self.major))
            case "upgrade to a missing image":
                use_version(self.stack, next_major(self.major), upgrade_from=self.major)
                spec["postgres_image_version"] = "missing"
            case "AWX image":
                spec["image_version"] = "missing"
            case "AWX setting":
                spec["extra_settings"] = [{"setting": "MAX_PAGE_SIZE", "value": "int('many')"}]
            case "AWX version":
                never_ready_version(self.stack)
            case "no task pods":
                spec["task_replicas"] = 0

    def end(self, victim: str) -> None:
        name = self.stack.name
        if victim == "database process":
            pod = f"{name}-postgres-{self.major}-0"
            self.namespace.exec(pod, "sh", "-c", "kill -9 -1", container="postgres", check=False)
            return
        # A backup that is killed fails for good, as it is meant to, so those are always waited for.
        selector = {
            "database": "awx-gitops/role=database",
            "web": named(self.stack, "web"),
            "task": named(self.stack, "task"),
            "healer": f"app.kubernetes.io/name={name}-postgres-healer",
            "jobs": f"job-name,app.kubernetes.io/name notin ({name}-backup-number-{len(self.backups)})",
        }[victim]
        running = "--field-selector=status.phase!=Succeeded"
        self.namespace.kubectl("delete", "pods", "-l", selector, running, "--grace-period=1", "--wait=false")

    def finish_job(self, part: str, victim: str = "") -> None:
        job, patience = job_of(self.stack, part), self.namespace.patience
        if victim:

            def has_started() -> bool:
                return any(pod["status"]["phase"] != "Pending" for pod in self.namespace.list("pods", pods_of(job)))

            wait_for(has_started, f"the Job {job} to start", patience)
            self.end(victim)
        complete(self.namespace, job)

    def converge(self) -> None:
        stack, patience = self.stack, self.namespace.patience
        stack.delivery.wait(patience)
        settle(stack)
        for server in stack.objects("StatefulSet"):
            wait_until_up(stack, int(server["metadata"]["name"].rpartition("-")[2]))
        for part in ("web", "task", "postgres-healer"):
            wait_for(lambda part=part: stack.awx.is_rolled_out(part), f"{part} to roll out", patience)
        wait_for(stack.awx.answers, "ping to answer", patience)

    def sql(self, query: str) -> str:
        """One try, at the server that the last good commit names. Returns what it printed before any error."""
        pod = f"{self.stack.name}-postgres-{self.major}-0"
        if not has_condition(self.namespace.get("pod", pod), "Ready"):
            return ""
        command = ["exec", pod, "--container=postgres", "--stdin", "--", "sh", "-c", PSQL]
        return self.namespace.kubectl(*command, input=query, check=False).stdout.strip()

    def write(self, check: bool = True) -> bool:
        """Try to read everything and then add a row. Unchecked, the write may be undone by what is under way."""
        number = next(self.numbers)
        lines = self.sql(f"{_READ}; INSERT INTO walk VALUES ({number}) RETURNING n").splitlines()
        if check and lines:
            self.check(lines[0])
        acknowledged = lines[1:] == [str(number)]
        self.rows.note_write(number, acknowledged and check)
        return acknowledged

    def write_file(self) -> None:
        number = next(self.numbers)
        self.shell(f"touch {PROJECTS}/walk/{number}")
        self.files.note_write(number, acknowledged=True)

    def await_write(self) -> None:
        # After a kill the server can be ready in name only, for a moment.
        wait_for(self.write, "the database to take a write", self.namespace.patience, interval=3)

    def check(self, answer: str) -> None:
        assert "|" in answer, "The credential is lost."
        row, stored, numbers = answer.split("|")
        self.rows.check(set(map(int, numbers.split())))
        key = self.namespace.secret(f"{self.stack.name}-secret-key")["secret_key"]
        assert decrypt(stored, key, row, "password") == PASSWORD
