"""Uses an installed command as a newcomer would, in an empty folder. It needs only the standard library.

python tests/installed.py COMMAND
"""

import hashlib
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path


def main(command, folder):
    version = subprocess.run([command, "--version"], check=True, stdout=subprocess.PIPE, text=True).stdout
    assert re.fullmatch(r"rabbitstew \S+ \(engine revision \d+\)\n", version), version
    subprocess.run(
        [command, "run", "contest", "--generations=3"], cwd=folder, check=True, capture_output=True
    )
    assert "<script" in (folder / "results/contest/report.html").read_text(encoding="utf-8")

    view = [command, "view", "results/contest", "--no-open"]
    with subprocess.Popen(
        view, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/\w+/", server.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = direct.open(address).read().decode()
            replay = re.search(r'"url":"([^"]+)"', page)[1]
            assert len(page) > 500_000 and b'"frames"' in direct.open(address + replay.lstrip("/")).read()
        finally:
            server.terminate()
    digest = hashlib.sha256((folder / "results/contest/generations.csv").read_bytes()).hexdigest()
    print(f"{version.strip()}: generations.csv has the digest {digest[:16]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(sys.argv[1], Path(scratch))
