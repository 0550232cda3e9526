"""A real Dask scheduler and its workers, in a network namespace that has only loopback."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import namespace
import pytest
import yardstick
from yardstick import wait_for

import rabbitstew

pytestmark = pytest.mark.skipif(not namespace.is_possible(), reason="it needs a network namespace")

ADDRESS = "127.0.0.1:8786"
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def scheduler():
    from distributed import Client

    subprocess.Popen([*DASK, "scheduler", *LOOPBACK, "--no-dashboard"], cwd="/", **QUIET)
    return Client(ADDRESS)


def worker(hidden, *flags):
    """It finds an empty folder in the place of the study's."""
    command = [*DASK, "worker", ADDRESS, *LOOPBACK, "--nthreads=1", "--no-nanny", *flags]
    hide = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', hidden]
    return subprocess.Popen([*hide, *command], cwd="/", **QUIET)


def start(binary, *arguments):
    """The command finds the package through the `python3` on its path."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [binary, "run", *arguments, "--dask", ADDRESS]
    return subprocess.Popen(command, env=os.environ | {"PATH": path}, stderr=subprocess.PIPE, text=True)


def listeners():
    rows = [
        row.split()
        for name in ("tcp", "tcp6")
        for row in Path("/proc/net", name).read_text().splitlines()[1:]
    ]
    return {row[1].split(":")[0] for row in rows if row[3] == "0A"}


@namespace.confined
def test_a_worker_that_is_killed_midway_changes_no_byte(binary, tmp_path):
    client, workers = scheduler(), [worker(tmp_path), worker(tmp_path)]
    wanted, study = yardstick.expected(binary, tmp_path), yardstick.prepare(binary, tmp_path)
    client.wait_for_workers(2)
    assert listeners() == {"0100007F"}
    addresses = {pid: address for address, pid in client.run(os.getpid).items()}

    run = start(binary, study, "--out=far")
    wait_for(
        lambda: list(Path("far/runs").glob("*.sqlite")) and client.processing()[addresses[workers[0].pid]]
    )
    workers[0].kill()
    workers.append(worker(tmp_path))
    assert run.wait() == 0, run.stderr.read()
    assert yardstick.differences(Path("far"), wanted) == []

    # One run is left, so its generations go out in batches. Ctrl-C stops it, and Python goes on with it.
    client.wait_for_workers(2)
    name = "world.start_distance=2-r2.sqlite"
    Path("far/runs", name).unlink()
    run = start(binary, study, "--out=far")
    assert any("generation " in line for line in run.stderr)
    run.send_signal(signal.SIGINT)
    assert (run.wait(), run.stderr.read().splitlines()[-1]) == (1, "stopped; the same command resumes")
    rabbitstew.Study(study).run("far", executor=client, progress=False)
    assert yardstick.differences(Path("far"), wanted) == []


@namespace.confined
def test_a_worker_with_another_engine_revision_is_refused(binary, tmp_path):
    client = scheduler()
    run = start(binary, "ball", "--out=far")
    assert "no workers yet" in run.stderr.readline()
    worker(tmp_path, "--preload", "import rabbitstew; rabbitstew._engine.ENGINE_REVISION = 999")
    assert run.wait() == 1
    assert f"with engine revision 999, and this is Rabbitstew {rabbitstew.__version__}" in run.stderr.read()
    assert rabbitstew.Results("far").generations.empty

    with pytest.raises(rabbitstew.Error, match="the worker tcp://127.0.0.1:.* engine revision 999"):
        rabbitstew.Study("ball").run("untouched", executor=client.get_executor())
    assert not Path("untouched").exists()
