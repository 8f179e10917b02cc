"""Time and memory of a backup beside a bare pg_dump, in the cluster tests' lab, which stays up afterwards.

python benchmarks/backup.py [MEGABYTES...]
"""

import importlib
import itertools
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

CLUSTER_TESTS = Path(__file__).resolve().parent.parent / "tests/cluster"
# Rows like AWX's job events, which are most of any large database: about 1 kB, partly repetitive.
FILL = """
    DROP TABLE IF EXISTS events;
    CREATE TABLE events (id bigint, created timestamptz, event_data text);
    INSERT INTO events SELECT n, now(), '{"uuid": "' || md5(n::text) || '", "res": [' || repeat(
        '{"host": "web' || n %% 997 || '.example.com", "changed": false, "task": "Install the packages"}, ', 7
    ) || '"' || encode(sha512(int8send(n)) || sha512(int8send(-n)) || sha512(int8send(n << 32)), 'hex') || '"]}'
    FROM generate_series(%d::bigint + 1, %d) n;
    VACUUM events; CHECKPOINT; ALTER TABLE events OWNER TO awx;
"""
ROWS_PER_MEGABYTE = 900
ROUNDS = 3


def job_from_schedule(stack: Any, name: str, command: str | None) -> dict[str, Any]:
    """A run of the stack's CronJob that says how long it took. With a command, that runs in place of the backup."""
    (cron_job,) = stack.objects("CronJob")
    spec = cron_job["spec"]["jobTemplate"]["spec"]
    pod = spec["template"]["spec"]
    backup, tools = pod["containers"]
    timed = ["/bin/bash", "-c", 'TIMEFORMAT="took %R"; time "$@"', "-"]
    backup["args"] = [*timed, *backup["args"]]
    if command:
        password = {"secretKeyRef": {"name": "awx-postgres-configuration", "key": "password"}}
        tools["env"] = [{"name": "PGPASSWORD", "valueFrom": password}]
        tools["command"] = [*timed, "sh", "-c", f"{command} -h awx-postgres-15 -U awx -f /backups/.bare awx"]
        tools["volumeMounts"] = backup["volumeMounts"]
        pod["containers"] = [tools]
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": spec}


def measure(stack: Any, name: str, command: str | None = None) -> tuple[float, float]:
    """Seconds, and the peak of the whole pod's resident memory in MB, without the page cache."""
    namespace, peak = stack.namespace, 0
    namespace.apply(job_from_schedule(stack, name, command))
    while not (status := namespace.get("job", name)["status"]).get("succeeded"):
        if status.get("failed"):
            sys.exit(namespace.logs(f"job-name={name}"))
        uids = [pod["metadata"]["uid"] for pod in namespace.list("pods", f"job-name={name}")]
        files = [f for uid in uids for f in Path("/sys/fs/cgroup/memory").glob(f"*/kubepods/*/pod{uid}/memory.stat")]
        for _ in range(10):
            for file in files:
                with suppress(OSError):  # The pod has just ended.
                    peak = max(peak, int(re.findall(r"total_rss (\d+)", file.read_text())[0]))
            time.sleep(0.1)
    return float(re.findall(r"took ([\d.]+)", namespace.logs(f"job-name={name}"))[0]), peak / 1e6


def report(size: int, results: dict[str, list[tuple[float, float]]]) -> None:
    """The median time and the highest memory. The first method is the yardstick."""
    times = {method: statistics.median(seconds for seconds, _ in rounds) for method, rounds in results.items()}
    bare = next(iter(times.values()))
    for method, seconds in times.items():
        memory = max(peak for _, peak in results[method])
        print(f"| {size} MB | {method} | {seconds:.1f} | {seconds / bare:.2f} | {memory:.0f} MB |", flush=True)


def benchmark(sizes: list[int], folder: Path) -> None:
    sys.path.insert(0, str(CLUSTER_TESTS))
    harness, helpers = importlib.import_module("harness"), importlib.import_module("harness.backups")
    cluster = harness.Cluster(Path(os.environ["AWX_GITOPS_LAB_STATE"], "admin.conf"), in_lab=True)
    try:
        with cluster.namespace("benchmark") as namespace:
            to_claim, to_s3 = (helpers.without_awx_pods(harness.Stack(namespace, folder / n)) for n in ("claim", "s3"))
            bucket = harness.Bucket.start(namespace)
            helpers.use_bucket(to_s3, bucket)
            to_s3.apply()
            harness.jobs.settle(to_s3)
            helpers.back_up(to_s3)  # A repository is created only once.
            helpers.gitops(to_claim)["backup"] = {"schedule": helpers.NEVER}
            to_claim.synth()
            namespace.apply(*to_claim.objects("PersistentVolumeClaim"))
            print("| Data | Method | Seconds | Against bare `pg_dump` | Peak memory |\n|---|---|---|---|---|")
            methods = {
                "`pg_dump -Fc`": (to_claim, "pg_dump -Fc"),
                "`pg_dump -Fc -Z1`": (to_claim, "pg_dump -Fc -Z1"),
                "Backup to a claim": (to_claim, None),
                "Backup to S3": (to_s3, None),
            }
            runs = itertools.count(1)
            for size in sizes:
                results: dict[str, list[tuple[float, float]]] = {method: [] for method in methods}
                for _ in range(ROUNDS):
                    # Other rows each time, so that restic finds none that it has already.
                    first = next(runs) * 10**7
                    fill = FILL % (first, first + size * ROWS_PER_MEGABYTE)
                    to_claim.awx.database.sql(fill, "postgres")
                    for method, (stack, command) in methods.items():
                        results[method].append(measure(stack, f"run-{next(runs)}", command))
                report(size, results)
    finally:
        cluster.close()


def main() -> None:
    if "AWX_GITOPS_LAB_STATE" not in os.environ:
        lab = str(CLUSTER_TESTS / "lab/lab.sh")
        subprocess.run([lab, "up"], check=True, stdout=sys.stderr)
        os.execv(lab, [lab, "exec", sys.executable, *sys.argv])
    with tempfile.TemporaryDirectory() as folder:
        benchmark([int(size) for size in sys.argv[1:]] or [100, 1000], Path(folder))


if __name__ == "__main__":
    main()
