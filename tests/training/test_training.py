import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from tests import annotated
from tests.annotated import judged_pairs, run_command
from tests.models import save_tiny_model
from xllexeme import Encoder
from xllexeme.datasets.examples import Batch, Pair
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.training.losses import contrastive_loss
from xllexeme.training.network import Network
from xllexeme.training.recipe import KINDS, Recipe
from xllexeme.training.trial import Trial

PAIRS = [Pair(*pair) for pair in judged_pairs()]


@pytest.fixture
def pairs(tmp_path):
    return annotated.write_xl_wic(tmp_path / "pairs.txt")


@pytest.fixture
def train(capsys, tmp_path, one_pass_model, pairs):
    def command(*flags, out="model", data=pairs):
        usual = ["--base", one_pass_model, "--learning-rate", "5e-3", "--batch-size", 10, "--epochs", 3]
        return run_command(capsys, "train", data, "--out", tmp_path / out, *usual, *flags)

    return command


def test_training_never_lets_cudnn_plan_its_attention(train):
    allowed = []

    def note(module, _):
        allowed.append(torch.backends.cuda.cudnn_sdp_enabled())

    with torch.nn.modules.module.register_module_forward_pre_hook(note):
        train("--max-steps", 1)
    assert allowed and not any(allowed)


def test_the_loss_by_hand():
    distances, sameness = torch.tensor([0.2, 0.2, 0.7, 0.1]), torch.tensor([1, 0, 0, 0.5])
    # 0.2^2 / 2;  (0.5 - 0.2)^2 / 2;  beyond the margin;  (0.1^2 / 2 + 0.4^2 / 2) / 2
    assert contrastive_loss(distances, sameness, 0.5).tolist() == pytest.approx([0.02, 0.045, 0, 0.0425])


@pytest.mark.parametrize(
    ("architecture", "kind"), [("xlm-roberta", "marked"), ("bert", "one-pass"), ("electra", "one-pass")]
)
def test_training_sees_the_vectors_that_the_encoder_gives(tmp_path, architecture, kind):
    model = save_tiny_model(tmp_path, marked=kind == "marked", architecture=architecture)
    # The long usage makes a row wide enough for several short ones.
    batch = Batch.of([*PAIRS, PAIRS[0]._replace(first=("a plane " * 20, 2, 7))])
    loss, distances = Network(Recipe(data=("",), kind=kind), Checkpoint.find(model)).eval()(batch)
    vectors = Encoder.load(model).encode(batch.usages)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = 1 - (vectors[::2] * vectors[1::2]).sum(1)
    gaps = [d if link.sameness else max(0.5 - d, 0) for d, link in zip(expected, batch.links, strict=True)]
    assert distances.tolist() == pytest.approx(expected, abs=1e-5)
    assert loss.item() == pytest.approx(np.mean(np.square(gaps)) / 2, abs=1e-5)


@pytest.mark.parametrize("rank", [0, 16])
@pytest.mark.parametrize("kind", KINDS)
def test_the_loss_falls_and_the_saved_model_knows_the_pairs(train, capsys, tmp_path, pairs, kind, rank):
    flags = ["--epochs", 80, "--batch-size", 30, "--learning-rate", 1e-2, "--no-dropout"]
    (row,) = train("--kind", kind, "--lora-rank", rank, *flags)
    assert row["last_loss"] < row["first_loss"] / 2
    (result,) = run_command(capsys, "evaluate", pairs, "--model", tmp_path / "model")
    assert result["accuracy"] >= 0.9


@pytest.mark.parametrize(("kind", "precision"), [("one-pass", "bf16"), ("marked", "fp16")])
def test_sense_tags_train_in_mixed_precision(train, tmp_path, kind, precision):
    semcor = annotated.write_semcor(tmp_path / "br-a01.xml")
    flags = ["--precision", precision, "--sense-batches", 12, "--learning-rate", 2e-3, "--no-dropout"]
    (row,) = train("--kind", kind, *flags, data=semcor)
    assert (row["steps"], row["precision"]) == (36, precision)
    assert row["last_loss"] < row["first_loss"] / 2


def test_an_interrupted_search_resumes_to_the_same_weights(train, tmp_path, pairs, monkeypatch):
    flags = ["--development", pairs, "--development-share", 0.5, "--save-minutes", 0, "--search"]
    flags += ["--search-learning-rates", "1e-2,1e-7", "--search-weight-decays", "0", "--misspell", 0.2]
    whole = train(*flags, out="whole")
    assert [row["kept"] for row in whole].index(True) == np.argmax([row["tuning_accuracy"] for row in whole])
    steps, real_step = [], Trial._step

    def step_or_stop(trial, step):
        steps.append(step)
        if len(steps) in (4, 10):
            raise KeyboardInterrupt
        return real_step(trial, step)

    monkeypatch.setattr(Trial, "_step", step_or_stop)
    assert train(*flags) == train(*flags) == "xllexeme: interrupted"
    assert "unfinished run of another recipe" in train(*flags, "--seed", 1)
    assert train(*flags) == train(*flags) == whole
    assert steps == [0, 1, 2, 3, 3, 4, 5, 0, 1, 2, 2, 3, 4, 5]
    weights = [load_file(tmp_path / out / "model.safetensors") for out in ("model", "whole")]
    torch.testing.assert_close(*weights, rtol=0, atol=0)
    assert not (tmp_path / "model" / "unfinished").exists()


def test_the_best_epoch_is_the_one_saved(train, tmp_path, pairs, monkeypatch):
    flags = ["--development", pairs, "--development-share", 0.5, "--kind", "one-pass"]
    scores, seen = iter([0.6, 0.9, 0.7]), []

    def scripted_accuracy(trial):
        seen.append(trial._network.encoder.embeddings.LayerNorm.bias.detach().clone())
        return next(scores)

    monkeypatch.setattr(Trial, "_tuning_accuracy", scripted_accuracy)
    assert train(*flags)[0]["epoch"] == 2
    saved = load_file(tmp_path / "model" / "model.safetensors")["embeddings.LayerNorm.bias"]
    assert [torch.equal(saved, bias) for bias in seen] == [False, True, False]


def test_nothing_is_overwritten_and_a_failed_start_leaves_nothing(train, tmp_path, marked_model):
    assert "not an empty folder" in train(out=".")
    assert "is a marked model" in train("--kind", "one-pass", "--base", marked_model)
    assert "cannot keep 3 layers" in train("--layers", 3)
    assert train("--epochs", 1)[0]["steps"] == 3
    before = Checkpoint.find(tmp_path / "model").fingerprint()
    assert "not an empty folder" in train("--epochs", 2)
    assert Checkpoint.find(tmp_path / "model").fingerprint() == before


@pytest.mark.parametrize(("kind", "rank"), [("one-pass", 4), ("marked", 0), ("cross-encoder", 0)])
def test_training_goes_on_from_an_earlier_checkpoint(train, tmp_path, kind, rank):
    flags = ["--kind", kind, "--lora-rank", rank, "--no-dropout", "--batch-size", 30]
    (first,) = train(*flags, "--epochs", 30)
    (second,) = train(*flags, "--base", tmp_path / "model", out="further")
    assert second["first_loss"] <= first["last_loss"] * 1.05 < first["first_loss"]


def test_a_marked_model_has_the_released_layout(train, tmp_path):
    train("--lora-rank", 4)
    folder = tmp_path / "model"
    assert [module["path"] for module in json.loads((folder / "modules.json").read_text())] == [
        "",
        "1_Pooling",
    ]
    assert Encoder.load(folder).marked
    assert Checkpoint.find(folder).cautions("la") == []


def test_the_commands_import_nothing_slow():
    probe = (
        "import sys, xllexeme.cli.train, xllexeme.cli.evaluate; print({'torch', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"
