"""A GPU that cannot run gives way to the CPU. Here PyTorch is told of one that is not there."""

import os
import subprocess
import sys
import threading

import pytest
from helpers import photo, shop_rows

from goeswith import InputError, hardware, train
from goeswith.encoders import choice, hub
from goeswith.encoders.spec import PhotoEncoderSpec

pytestmark = pytest.mark.skipif(bool(os.environ.get("GOESWITH_TEST_GPU")), reason="a GPU is there")


@pytest.fixture
def broken_gpu(monkeypatch):
    monkeypatch.setattr(hardware, "_gpu", lambda: "cuda")
    monkeypatch.setattr(hardware, "_gpu_has_failed", threading.Event())
    monkeypatch.setattr(hardware, "_working_gpu", hardware.cache(hardware._working_gpu.__wrapped__))


def test_training_falls_back_and_says_so_once(broken_gpu, sample, tiny, caplog):
    stylist = train(shop_rows(sample), sample / "outfits.csv", settings=tiny | {"epochs": 1})
    assert stylist.recommend("top-001")
    assert caplog.text.count("The GPU cannot run") == 1


@pytest.mark.parametrize("patches", ["fewer", "whole"])
def test_encoding_goes_on_when_the_gpu_fails_later(broken_gpu, patches, tiny, monkeypatch, caplog):
    monkeypatch.setattr(hardware, "_working_gpu", lambda: "cuda")
    spec = hub.pinned(PhotoEncoderSpec(tiny["photo_encoder"], patches=patches))
    found = choice.photo_encoder(spec, 500)([photo()])
    assert caplog.text.count("The GPU cannot run") == 1
    assert (found == choice.photo_encoder(spec, 1)([photo()])).all()


def test_the_variable_keeps_off_the_gpu(broken_gpu, monkeypatch, caplog):
    monkeypatch.setenv("GOESWITH_DEVICE", " CPU")
    assert (hardware.device().type, caplog.text) == ("cpu", "")
    monkeypatch.setenv("GOESWITH_DEVICE", "gpu")
    with pytest.raises(InputError, match="GOESWITH_DEVICE=gpu: set it to cpu or auto"):
        hardware.device()


def test_waiting_threads_sleep_unless_the_user_says_otherwise():
    def policy(**given):
        code = "import goeswith, os; print(os.environ['OMP_WAIT_POLICY'])"
        rest = {name: value for name, value in os.environ.items() if name != "OMP_WAIT_POLICY"}
        return subprocess.check_output([sys.executable, "-c", code], env=rest | given).strip()

    assert (policy(), policy(OMP_WAIT_POLICY="ACTIVE")) == (b"PASSIVE", b"ACTIVE")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize("kind", ["looks", "widget"])
def test_an_export_is_the_same_from_several_processes(trained, tmp_path, kind):
    code = """
import os, sys
from goeswith import Stylist, hardware
hardware.WORTH_A_FORK, forks = 8, []
os.register_at_fork(after_in_parent=lambda: forks.append(1))
Stylist.load(sys.argv[1]).export(sys.argv[2], format=sys.argv[3])
print(len(forks))
"""

    def export(cores):
        (folder := tmp_path / cores).mkdir()
        command = [sys.executable, "-c", code, trained, folder / "out.csv", kind]
        forks = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": cores})
        files = (path for path in folder.rglob("*") if path.is_file())
        return int(forks), {path.relative_to(folder): path.read_bytes() for path in files}

    (none, alone), (some, together) = export("1"), export("3")
    assert (none, some) == (0, 3)
    assert together == alone != {}


@pytest.mark.parametrize(("share", "threads"), [(1, 4), (0.5, 2), (0.1, 1)])
def test_training_takes_fewer_threads_on_a_crowded_machine(monkeypatch, share, threads):
    import torch

    counts = [4]
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr(hardware, "core_share", lambda: share)
    monkeypatch.setattr(torch, "get_num_threads", lambda: counts[-1])
    monkeypatch.setattr(torch, "set_num_threads", counts.append)
    with hardware.as_a_neighbour():
        assert counts[-1] == threads
    assert counts[-1] == 4
