"""Finding GPUs and trying them, with stand-ins for the cards."""

import json
import os
import subprocess
import sys
import weakref

import pytest
import torch

from tests import corpus
from tests.corpus import ROOT
from xllexeme import Encoder, UserError
from xllexeme.encoder import devices
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.encode.placement import Placement
from xllexeme.pipeline.spark import cards

TORCH = """
import types
cuda = types.SimpleNamespace(device_count=lambda: {count})
class ones:
    def __init__(self, size, device): pass
    def add(self, other): {kernel}
    def item(self): return 2
"""
NO_KERNEL = "raise RuntimeError('CUDA error: no kernel image is available\\nmore')"


@pytest.mark.parametrize(
    ("visible", "addresses"),
    [
        (None, "0123"),
        ("2,3", "01"),
        ("GPU-8f6e,MIG-11aa", "01"),
        ("1,-1,2", "0"),
        ("", ""),
        ("NoDevFiles", ""),
    ],
)
def test_the_discovery_script_offers_only_the_jobs_own_cards(tmp_path, visible, addresses):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\nseq 0 3\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    if visible is not None:
        environment["CUDA_VISIBLE_DEVICES"] = visible
    said = subprocess.check_output([ROOT / "conf" / "find-gpus.sh"], env=environment)
    assert json.loads(said) == {"name": "gpu", "addresses": list(addresses)}


@pytest.fixture
def install_torch(tmp_path, monkeypatch):
    def install(kernel, count=2):
        (tmp_path / "torch.py").write_text(TORCH.format(kernel=kernel, count=count))

    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{ROOT}")
    monkeypatch.setattr(cards, "may_have_gpu", lambda: True)
    cards.working_cards.cache_clear()
    yield install
    cards.working_cards.cache_clear()


def test_cards_that_run_a_kernel_are_counted(install_torch):
    install_torch("return self")
    assert cards.working_cards(required=True) == 2


def test_a_card_that_runs_no_kernel_leaves_the_cpu_or_stops_the_run(install_torch, caplog):
    install_torch(NO_KERNEL)
    assert cards.working_cards(required=False) == 0
    assert "on the CPU" in caplog.text and "no kernel image" in caplog.text
    with pytest.raises(UserError, match=r"no kernel image is available\): install"):
        cards.working_cards(required=True)


def test_a_driver_so_broken_that_no_card_is_counted_is_named(install_torch, caplog):
    install_torch("raise RuntimeError('Error 803: system has unsupported display driver')", count=0)
    assert cards.working_cards(required=False) == 0
    assert "Error 803" in caplog.text


def test_an_executor_names_why_its_card_fails():
    with pytest.raises(UserError, match="torch cannot use the GPU"):
        devices.require_card("cuda:100")


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ("The NVIDIA driver on your system is too old (found version 12040). Please", "update the NVIDIA"),
        ("CUDA error: no kernel image is available for execution on the device", "V100 .*cu126"),
        ("CUDA error: out of memory", "free the card's memory"),
    ],
)
def test_an_encoder_says_what_helps_a_broken_card(one_pass_model, monkeypatch, caplog, fault, advice):
    real_ones = torch.ones

    def ones(*size, device=None, **options):
        if str(device).startswith("cuda"):
            raise RuntimeError(fault)
        return real_ones(*size, device=device, **options)

    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(devices, "may_have_gpu", lambda: True)
    with pytest.raises(UserError, match=advice):
        Encoder.load(one_pass_model, "cuda")
    devices._automatic_device.cache_clear()
    assert str(Encoder.load(one_pass_model).device) == "cpu"
    devices._automatic_device.cache_clear()
    assert caplog.text.count("running on the CPU") == 1


def test_without_a_card_the_device_is_chosen_without_torch():
    code = (
        "import sys; from xllexeme.encoder.devices import device_name;"
        "print(device_name('auto'), 'torch' in sys.modules)"
    )
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert said.split() == ["cpu", "False"]


def test_a_task_that_still_holds_its_released_encoder_holds_no_weights(one_pass_model):
    placement = Placement(
        model=str(one_pass_model),
        shipped=False,
        fingerprint=Checkpoint.find(one_pass_model).fingerprint(),
        tasks=1,
        threads=1,
        gpus=1,
        device="cpu",
        precision="fp32",
        compiled=False,
    )
    encoder = placement.encoder(0)
    weights = weakref.ref(encoder.runner)
    placement.release()
    assert weights() is None


@pytest.mark.soak
def test_local_mode_refuses_to_wait_for_scheduled_gpus(tmp_path):
    archive = corpus.write(tmp_path / "archive", corpus.documents())
    config = tmp_path / "settings.toml"
    config.write_text('[spark]\n"task.resource.gpu.amount" = 1\n"executor.resource.gpu.amount" = 1\n')
    done = corpus.command("extract", archive, "--store", tmp_path / "store", "--config", config, timeout=300)
    assert "spark.task.resource.gpu.amount is for clusters" in done.stderr
