"""Finding GPUs and trying them, with stand-ins for the cards."""

import json
import os
import subprocess

import pytest

from tests import corpus
from tests.corpus import ROOT
from xllexeme import UserError
from xllexeme.pipeline.spark import cards

TORCH = """
import types
cuda = types.SimpleNamespace(device_count=lambda: 2)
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
    def install(kernel):
        (tmp_path / "torch.py").write_text(TORCH.format(kernel=kernel))

    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{ROOT}")
    monkeypatch.setattr(cards, "version", lambda name: "2.13.0")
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


def test_an_executor_names_why_its_card_fails():
    with pytest.raises(UserError, match="torch cannot use the GPU"):
        cards.require_card(100)


@pytest.mark.soak
def test_local_mode_refuses_to_wait_for_scheduled_gpus(tmp_path):
    archive = corpus.write(tmp_path / "archive", corpus.documents())
    config = tmp_path / "settings.toml"
    config.write_text('[spark]\n"task.resource.gpu.amount" = 1\n"executor.resource.gpu.amount" = 1\n')
    done = corpus.command("extract", archive, "--store", tmp_path / "store", "--config", config, timeout=300)
    assert "spark.task.resource.gpu.amount is for clusters" in done.stderr
