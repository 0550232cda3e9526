import os
from pathlib import Path

import mujoco
import pytest

# Or MuJoCo leaves a log in the working directory.
mujoco.set_mju_user_warning(print)


@pytest.fixture(scope="session")
def binary():
    return str(Path(os.environ.get("RABBITSTEW", "target/debug/rabbitstew")).resolve())
