"""The sketches of this checkout or of another, which is why it uses so little of either."""

import os
import pickle
import subprocess
import sys
import time
from pathlib import Path

from goeswith import Stylist
from goeswith.readers import photos


def drawn(model: Path, tops: list[str]) -> list[tuple[bytes, str, float]]:
    """For each top, its sketch, its best match and the sketch's seconds."""
    stylist, found = Stylist.load(model), []
    for top in tops:
        started = time.perf_counter()
        sketch = stylist.sketch(top, slot="bottom")
        took, best = time.perf_counter() - started, stylist.recommend(top, slot="bottom", k=1)
        found.append((photos.encode(sketch, "PNG"), best[0]["id"], took))
    return found


def drawn_by(checkout: Path, model: Path, tops: list[str]) -> list[tuple[bytes, str, float]]:
    command, paths = [sys.executable, __file__, model, *tops], {"PYTHONPATH": str(checkout / "src")}
    return pickle.loads(subprocess.check_output(command, env=os.environ | paths))


if __name__ == "__main__":
    pickle.dump(drawn(Path(sys.argv[1]), sys.argv[2:]), sys.stdout.buffer)
