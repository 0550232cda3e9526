"""A real Slurm of one node, in a network namespace that has only loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import namespace
import pytest
import yardstick
from yardstick import wait_for

pytestmark = pytest.mark.skipif(
    not (shutil.which("slurmctld") and os.geteuid() == 0 and namespace.is_possible()),
    reason="it needs Slurm, root and a network namespace",
)

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def call(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def start_slurm(home):
    """MUNGE wants everyone to be able to reach its socket."""
    home.chmod(0o755)
    host, key, door = socket.gethostname().split(".")[0], home / "key", home / "munge.socket"
    settings = {
        "ClusterName": "test",
        "SlurmctldHost": f"{host}(127.0.0.1)",
        "SlurmUser": "root",
        "AuthInfo": f"socket={door}",
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "StateSaveLocation": home / "state",
        "SlurmdSpoolDir": home / "spool",
        "SlurmctldPidFile": home / "controller.pid",
        "SlurmdPidFile": home / "node.pid",
        "SlurmdParameters": "config_overrides",
        "ProctrackType": "proctrack/linuxproc",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "SchedulerParameters": "batch_sched_delay=0,sched_interval=1",
        "ReturnToService": 2,
        "NodeName": f"{host} NodeAddr=127.0.0.1 CPUs=2",
        "PartitionName": "main Nodes=ALL Default=YES",
    }
    os.environ["SLURM_CONF"] = str(home / "slurm.conf")
    (home / "slurm.conf").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    # With no address but 127.0.0.1, the resolver finds none at all.
    call("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    call("mungekey", "--create", f"--keyfile={key}")
    files = [
        f"--key-file={key}",
        f"--socket={door}",
        f"--pid-file={home}/munge.pid",
        f"--seed-file={home}/seed",
    ]
    subprocess.Popen(["munged", "--foreground", *files], **QUIET)
    wait_for(door.exists)
    subprocess.Popen(["slurmctld", "-D", "-c"], **QUIET)
    subprocess.Popen(["slurmd", "-D"], **QUIET)


def queue():
    """The state and the reason of each job."""
    rows = call("squeue", "--noheader", "--array", "--format=%i %T %r").splitlines()
    return {row.split()[0]: row.split()[1:] for row in rows}


def text_of(path):
    return path.read_text() if path.exists() else ""


@namespace.confined
def test_a_job_that_is_requeued_changes_no_byte(binary, tmp_path):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        start_slurm(Path(home))
        wanted, study = yardstick.expected(binary, tmp_path), yardstick.prepare(binary, tmp_path)
        wait_for(lambda: "idle" in call("sinfo"))
        out = Path("Zoë's 100%a $(results) #1")
        said = call(
            binary, "run", study, "--out", out, "--slurm", "--", "--time", "10", "--comment=two words"
        )
        array = said.split()[-1]
        # The last, because scancel 22.05 reports a failure while several jobs of the array are waiting.
        job, log = f"{array}_4", out / f"slurm/{array}-4.log"
        wait_for(lambda: "generation " in text_of(log))
        described = call("scontrol", "show", "job", job)
        # The signal that the script asks Slurm to send before the time limit.
        call("scancel", "--batch", "--signal=USR1", job)
        wait_for(lambda: queue() == {job: ["PENDING", "BeginTime"]})
        assert "TimeLimit=00:10:00" in described and "Comment=two words" in described
        assert "stopped; the same command resumes" in log.read_text()
        assert "Not finished: replicate 2 of world.start_distance=2." in call(binary, "report", out)

        call("scontrol", "update", f"JobId={job}", "StartTime=now")
        wait_for(lambda: not queue())
        assert "resuming, with" in log.read_text()
        assert yardstick.differences(out, wanted) == []
        assert call(binary, "run", study, "--out", out, "--slurm") == ""
