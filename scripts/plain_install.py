"""Build the wheel, install it with no extras outside the checkout, and run `plain_job.py` there."""

import os
import shutil
import subprocess
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_MEGABYTES = 650

with tempfile.TemporaryDirectory() as scratch:
    home = Path(scratch, "venv")
    venv.create(home, with_pip=True)
    python = home / ("Scripts" if os.name == "nt" else "bin") / "python"
    pip = [python, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
    [wheel] = Path(scratch).glob("goeswith-*.whl")
    subprocess.run([*pip, "install", wheel], check=True)  # With no lock file, as a user does.
    files = (Path(folder, name) for folder, _, names in os.walk(home) for name in names)
    megabytes = sum(path.lstat().st_size for path in files) / 1e6
    print(f"A plain install takes {megabytes:.0f} MB.", flush=True)
    if megabytes > MOST_MEGABYTES:
        raise SystemExit(f"That is over {MOST_MEGABYTES} MB.")
    job = shutil.copy(ROOT / "scripts" / "plain_job.py", scratch)
    shutil.copytree(ROOT / "tests" / "fixtures" / "format-1", Path(scratch, "released"))
    subprocess.run([python, "-I", job], cwd=scratch, check=True)
