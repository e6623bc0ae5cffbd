"""`index` of new photos against a plain float32 Transformers loop, each as a whole process.

    python benchmarks/encoding.py PHOTO_DIR [COUNT]

The first `index` has an empty cache, so it also builds the integer network. The second has other
photos. Both make thumbnails, name each photo's slot, and write a model folder.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common import report, report_hardware, run, timed

from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER

PLAIN = """
import sys, pathlib, torch, transformers
from PIL import Image
name, files = sys.argv[1], sorted(pathlib.Path(sys.argv[2]).iterdir())
device = "cuda" if torch.cuda.is_available() else "cpu"
network = transformers.SiglipVisionModel.from_pretrained(name).eval().to(device)
processor = transformers.AutoProcessor.from_pretrained(name)
with torch.no_grad():
    for start in range(0, len(files), 16):
        photos = [Image.open(file).convert("RGB") for file in files[start : start + 16]]
        pixels = processor(images=photos, return_tensors="pt")["pixel_values"]
        network(pixels.to(device)).pooler_output.cpu()
"""

count = int(sys.argv[2]) if sys.argv[2:] else 500
files = sorted(Path(sys.argv[1]).iterdir())
files = files[:: max(len(files) // (2 * count), 1)][: 2 * count]
report_hardware()
with tempfile.TemporaryDirectory() as scratch:
    os.environ["GOESWITH_CACHE"] = str(Path(scratch, "cache"))
    folders = {"first index": Path(scratch, "first"), "second index": Path(scratch, "second")}
    for half, folder in enumerate(folders.values()):
        folder.mkdir()
        for file in files[half::2]:
            shutil.copy(file, folder)
    plain = [sys.executable, "-c", PLAIN, DEFAULT_PHOTO_ENCODER, folders["second index"]]
    baseline = timed(lambda: subprocess.run(plain, check=True, capture_output=True))
    report(job="plain loop", photos=len(files) // 2, seconds=baseline)
    for job, folder in folders.items():
        seconds, gigabytes = run("index", folder, "--out", f"{folder}-model")
        report(job=job, seconds=seconds, speedup=baseline / seconds, gigabytes=gigabytes)
