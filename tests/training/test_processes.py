"""Two processes: under torchrun, and merely sharing a cache."""

import socket
import subprocess
import sys

import pytest
from helpers import as_options

from goeswith import Stylist, train

# The command line, noting each rank's weights and the photos that it encoded.
WATCHED = """
import os, pathlib, torch
from goeswith.cli.main import main
from goeswith.encoders.siglip import Int8Photos
from goeswith.training.loop import Trainer
run, encode, sizes = Trainer.run, Int8Photos.__call__, []
Int8Photos.__call__ = lambda self, batch: sizes.append(len(batch)) or encode(self, batch)
def noted(self, *given):
    history = run(self, *given)
    weights = torch.cat([w.flatten() for w in self.live.parameters()])
    torch.save((weights, sum(sizes)), pathlib.Path(__file__).with_name(os.environ["RANK"]))
    return history
Trainer.run = noted
main()
"""


def test_torchrun_shares_the_work_and_writes_one_model(sample, tiny, write, tmp_path, monkeypatch):
    import torch

    settings, files = tiny | {"epochs": 8}, (sample / "items.csv", sample / "outfits.csv")
    alone = train(*files, settings=settings)
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo" if sys.platform == "linux" else "lo0")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    command = [
        "train",
        files[0],
        "--outfits",
        files[1],
        "--out",
        tmp_path / "model",
        *as_options(settings),
    ]
    subprocess.run(
        [sys.executable, *launch, write("watched.py", WATCHED), *command], check=True, timeout=200
    )
    (first, first_count), (second, second_count) = (torch.load(tmp_path / rank) for rank in "01")
    assert torch.equal(first, second)
    assert first_count + second_count == len(set(alone.encoded.digests))
    assert abs(first_count - second_count) <= 1
    together = Stylist.load(tmp_path / "model")
    assert len(list(tmp_path.glob("model/versions/*"))) == 1
    assert together.encoded.features["photo"] == pytest.approx(
        alone.encoded.features["photo"], abs=1e-2
    )
    assert together.evaluate()["auc"] == pytest.approx(alone.evaluate()["auc"], abs=0.04)


def test_two_processes_share_a_cache_and_a_folder(shop, model, tmp_path, monkeypatch):
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path / "cache"))
    command = [
        sys.executable,
        "-m",
        "goeswith",
        "index",
        shop / "items.csv",
        "--from",
        model,
        "--out",
        model,
    ]
    before = [result["score"] for result in Stylist.load(model).recommend("007")]
    assert [process.wait(200) for process in [subprocess.Popen(command) for _ in range(2)]] == [
        0,
        0,
    ]
    assert [result["score"] for result in Stylist.load(model).recommend("007")] == pytest.approx(
        before, abs=0.02
    )
    assert not list(tmp_path.rglob("*.tmp"))
