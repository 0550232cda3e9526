import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def binary():
    return str(Path(os.environ.get("RABBITSTEW", "target/debug/rabbitstew")).resolve())
