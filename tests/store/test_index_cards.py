"""FAISS and GPUs, with stand-ins for faiss-gpu's installation and for its cards."""

from unittest.mock import Mock

import faiss
import numpy as np
import pytest

from xllexeme.pipeline.spark.gpus import gpu_for
from xllexeme.store.index import cards
from xllexeme.store.index.quantiser import lists_of, train

SAMPLE = np.random.default_rng(0).standard_normal((400, 16), np.float32)


@pytest.fixture(autouse=True)
def nothing_remembered():
    yield
    cards.gpu_count.cache_clear()
    cards.can_use.cache_clear()


def centres(gpu):
    quantiser = train(SAMPLE, 400, gpu)
    return lists_of(quantiser).quantizer.reconstruct_n()


def test_faiss_cpu_written_over_faiss_gpu_is_named(tmp_path, monkeypatch, caplog):
    record = tmp_path / "faiss_gpu-1.15.1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: faiss-gpu\nVersion: 1.15.1\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delattr(faiss, "StandardGpuResources", raising=False)
    cards.gpu_count.cache_clear()
    assert cards.gpu_count() == 0
    assert "faiss-cpu has been written over faiss-gpu" in caplog.text


def test_a_card_that_faiss_cannot_use_leaves_the_work_to_the_cpu(caplog):
    np.testing.assert_array_equal(centres(gpu=100), centres(gpu=None))
    assert "faiss-gpu cannot use the GPU" in caplog.text


def test_training_takes_one_small_set_of_resources(monkeypatch):
    resources = Mock()
    monkeypatch.setattr(cards, "can_use", lambda gpu: True)
    monkeypatch.setattr(faiss, "StandardGpuResources", resources, raising=False)
    monkeypatch.setattr(faiss, "index_cpu_to_gpu", lambda _, gpu, index: index, raising=False)
    np.testing.assert_allclose(centres(gpu=0), centres(gpu=None))
    resources.assert_called_once()
    resources().setTempMemory.assert_called_once_with(128 << 20)


def test_no_two_tasks_on_one_machine_get_the_same_card():
    assert [gpu_for(task, local_gpus=2) for task in range(5)] == [0, 1, None, None, None]
