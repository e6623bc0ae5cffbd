"""Install the pinned PyTorch, as its small CPU build on a Linux machine with no NVIDIA GPU."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

CPU_BUILDS = "https://download.pytorch.org/whl/cpu"

lock = (Path(__file__).parent.parent / "requirements.lock").read_text()
pin = re.search(r"^torch==\S+", lock, re.MULTILINE)[0]
if sys.platform == "linux" and not shutil.which("nvidia-smi"):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--retries=0",
        f"{pin}+cpu",
    ]
    # First wherever pip is set up to look. If neither has it, the usual build comes with the rest.
    for source in ([], ["--index-url", CPU_BUILDS]):
        if subprocess.run([*pip, *source], capture_output=True, check=False).returncode == 0:
            break
