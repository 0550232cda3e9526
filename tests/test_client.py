"""A client that shares no code with the server evolves an arm through it."""

import json
import subprocess
import sys
from pathlib import Path

CLIENT = Path(__file__).parents[1] / "examples/client.py"


def test_the_example_brings_the_hand_to_its_target(binary, tmp_path):
    with subprocess.Popen([binary, "serve", "arm", "--port=0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = server.stdout.readline().strip().rsplit(":", 1)[1]
            subprocess.run([sys.executable, CLIENT, tmp_path / "best.json", f"--port={port}"], check=True)
        finally:
            server.kill()
    assert json.loads((tmp_path / "best.json").read_text())["measures"]["miss"] < 0.02
