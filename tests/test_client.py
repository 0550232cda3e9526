"""A client that shares no code with the server evolves an arm through it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CLIENT = Path(__file__).parents[1] / "examples/client.py"


def test_the_example_brings_the_hand_to_its_target(binary, tmp_path):
    with subprocess.Popen([binary, "serve", "arm", "--port=0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip().rsplit(":", 1)[1]
            subprocess.run([sys.executable, CLIENT, tmp_path / "best.json", f"--port={port}"], check=True)
        finally:
            server.kill()
    assert json.loads((tmp_path / "best.json").read_text())["measures"]["miss"] < 0.02


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="it needs Linux, and root")
@pytest.mark.parametrize(("options", "is_served"), [([], False), (["--host=127.0.0.1"], True)])
def test_another_user_is_served_only_if_a_host_is_given(binary, options, is_served):
    command = [binary, "serve", "arm", "--port=0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip().rsplit(":", 1)[1]
            ask = f"exec 3<>/dev/tcp/127.0.0.1/{port}; echo describe >&3; head -1 <&3"
            reply = subprocess.check_output(["/bin/bash", "-c", ask], user=65534, text=True)
        finally:
            server.kill()
    assert reply.startswith('{"sensors"' if is_served else "error: this server is another user's")
