"""Prints how fast Dask with two one-core workers is beside the command line, and what a task costs the coordinator.

Run it in a network namespace that has only loopback:

    unshare --net --pid --fork --kill-child --mount-proc sh -c 'ip link set lo up; python benches/clusters.py BINARY'
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from distributed import Client

ADDRESS = "127.0.0.1:8786"
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
CASES = {
    "whole runs": ["contest", "--replicates=4", "--generations=9", "--set=world.warm_up=6"],
    "batches": ["contest", "--generations=36", "--set=world.warm_up=24"],
}


@dataclass
class Cost:
    """Of one command, in seconds."""

    wall: float
    coordinator: float
    scheduler: float
    workers: float
    tasks: int


def start(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, "-m", "dask", *arguments, *LOOPBACK], stderr=subprocess.DEVNULL)


def counters(client: Client) -> tuple[float, float, int]:
    """The CPU seconds of the scheduler and of the workers, and the tasks that those have done."""
    tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    return (
        client.run_on_scheduler(time.process_time),
        sum(client.run(time.process_time).values()),
        sum(tasks.values()),
    )


def run(client: Client, command: list[str]) -> tuple[Cost, bytes]:
    with tempfile.TemporaryDirectory() as out:
        before, begun = counters(client), time.perf_counter()
        child = subprocess.Popen(
            [*command, f"--out={out}"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall, after = time.perf_counter() - begun, counters(client)
        assert status == 0, command
        cost = Cost(
            wall,
            usage.ru_utime + usage.ru_stime,
            after[0] - before[0],
            after[1] - before[1],
            after[2] - before[2],
        )
        return cost, Path(out, "generations.csv").read_bytes() + Path(out, "outcomes.csv").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "binary", help="a release build of rabbitstew; this Python must have one of the package"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cases", nargs="+", default=list(CASES), choices=CASES)
    arguments = parser.parse_args()
    if Path("/proc/net/route").read_text().splitlines()[1:]:
        parser.error("this network has routes, so it is not such a namespace")
    start("scheduler", "--no-dashboard")
    for _ in range(2):
        start("worker", ADDRESS, "--nthreads=1")
    client = Client(ADDRESS)
    client.wait_for_workers(2)

    far = [sys.executable, "-m", "rabbitstew", "run", "--dask", ADDRESS]
    # What a command costs before it has any work: Python, Dask's client, and a report.
    idle = min((run(client, [*far, "ball", "--generations=1"])[0] for _ in range(3)), key=lambda it: it.wall)
    print(
        f"A study of one generation takes {idle.wall:.1f} s, and {idle.coordinator:.1f} s of the coordinator's CPU."
    )
    print(
        "Case        Local s  Dask s  Throughput (range)    Tasks  CPU ms a task: coordinator  scheduler  workers"
    )
    for name in arguments.cases:
        pairs = []
        for _ in range(arguments.repeats):
            local, wanted = run(client, [arguments.binary, "run", "--threads=2", *CASES[name]])
            cost, found = run(client, [*far, *CASES[name]])
            assert found == wanted
            pairs.append((local, cost))
        ratios = [local.wall / cost.wall for local, cost in pairs]
        tasks = sum(cost.tasks for _, cost in pairs)
        # While the command line runs, the scheduler shows what it costs with no tasks.
        resting = sum(it.scheduler for it, _ in pairs) / sum(it.wall for it, _ in pairs)
        spent = [
            (it.coordinator - idle.coordinator, it.scheduler - resting * it.wall, it.workers)
            for _, it in pairs
        ]
        shares = zip(*spent, strict=True)
        coordinator, scheduler, workers = (1000 * sum(it) / tasks for it in shares)
        print(
            f"{name:10}  {median(it[0].wall for it in pairs):7.1f}  {median(it[1].wall for it in pairs):6.1f}"
            f"  {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})  {tasks / len(pairs):6.0f}"
            f"  {coordinator:26.1f}  {scheduler:9.1f}  {workers:7.0f}"
        )


if __name__ == "__main__":
    main()
