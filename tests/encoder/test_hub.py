"""A model from the hub is the same whatever other tools have left in the cache."""

import json
import shutil
import tempfile
from pathlib import Path

import huggingface_hub
import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file

from tests import corpus
from tests.encoder.hub import COMMIT, hub_serving
from xllexeme import Encoder
from xllexeme.encoder.checkpoint import Checkpoint

NAME = "library/model"
TOKENIZER = ["config.json", "tokenizer.json", "tokenizer_config.json"]
LEFTOVERS = [[*TOKENIZER, "model.safetensors"], [*TOKENIZER, "vocab.txt", "pytorch_model.bin"]]


@pytest.fixture
def published(one_pass_model, tmp_path):
    folder = Path(shutil.copytree(one_pass_model, tmp_path / "published"))
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 64}')
    (folder / "vocab.txt").write_text("plane")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    return folder


@pytest.fixture
def requests(published, tmp_path, monkeypatch):
    with hub_serving(published) as (address, requests):
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_ENDPOINT", address)
        yield requests


def leave(files):
    """Fill the cache file by file, as transformers does."""
    for file in files:
        path = huggingface_hub.hf_hub_download(NAME, file)
    return Path(path).parent


@pytest.mark.parametrize("files", LEFTOVERS)
def test_a_copy_that_lacks_files_is_completed_once(published, requests, files):
    leave(files)
    requests.clear()
    found = Checkpoint.find(NAME)
    assert found.fingerprint() == Checkpoint.find(published).fingerprint()
    assert found.max_tokens == 64
    assert all(COMMIT in path for path in requests if NAME in path)
    requests.clear()
    assert Checkpoint.find(NAME) == found
    assert requests == []


def test_a_model_keeps_the_window_that_it_had_under_an_earlier_fingerprint(requests, tmp_path):
    earlier = Checkpoint.find(shutil.copytree(leave(LEFTOVERS[0]), tmp_path / "copy"))
    as_stored = Checkpoint.find(NAME).as_known_by([earlier.fingerprint()])
    usages = [("plane " + "wood " * 100, 0, 5)]
    vectors = Encoder.load(as_stored).encode(usages)
    assert (vectors == Encoder.load(earlier.name).encode(usages)).all()
    assert (vectors != Encoder.load(NAME).encode(usages)).any()


def test_without_the_hub_such_a_copy_is_used_with_a_warning(requests, monkeypatch, caplog):
    folder = leave(LEFTOVERS[0])
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert Checkpoint.find(NAME).folder == folder
    assert "may lack files" in caplog.text


@pytest.mark.parametrize("files", LEFTOVERS)
def test_an_adapter_is_known_by_the_fingerprint_that_its_partial_base_gave(requests, tmp_path, files):
    copy = shutil.copytree(leave(files), tmp_path / "copy")
    adapter = tmp_path / "adapter"
    adapter.mkdir()
    (adapter / "adapter_model.safetensors").write_bytes(b"weights")

    def over(base):
        (adapter / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": str(base)}))
        return Checkpoint.find(adapter)

    earlier = over(copy).fingerprint()
    found = over(NAME)
    assert found.fingerprint() != earlier
    assert found.as_known_by([earlier]).fingerprint() == earlier
    assert found.as_known_by(["another model"]) == found


@pytest.mark.soak
def test_a_store_made_from_a_partial_copy_keeps_its_vectors(requests, tmp_path):
    copy = shutil.copytree(leave(LEFTOVERS[0]), tmp_path / "copy")
    archive = corpus.write(tmp_path / "archive", corpus.documents())

    def encoded_with(model):
        flags = ["--store", tmp_path / "store", "--model", model, "--master", "local[1]", "--format", "json"]
        done = corpus.command("run", archive, *flags, *corpus.FLAGS)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["encoded"]

    at_first = encoded_with(copy)
    corpus.write(archive, [corpus.document("late", 1950)], prefix="more")
    assert 0 < encoded_with(NAME) < at_first / 4


def test_a_home_that_cannot_be_written_does_not_stop_a_download(published, requests, tmp_path, monkeypatch):
    # Nothing can be made below a file, not even by root.
    (tmp_path / "home").touch()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "home" / ".cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
    assert Checkpoint.find(NAME).fingerprint() == Checkpoint.find(published).fingerprint()
    requests.clear()
    Checkpoint.find(NAME)
    assert requests == []
