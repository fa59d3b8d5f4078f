import json
import shutil
import sys
from dataclasses import asdict

import peft
import pytest
import torch
import transformers

from tests.annotated import run_command, write_xl_wic
from tests.models import save_tiny_model
from xllexeme import Encoder, UserError
from xllexeme.encoder.checkpoint import PACKAGED, Checkpoint
from xllexeme.encoder.loading import load_model
from xllexeme.training.recipe_file import read_recipe

IDS = torch.tensor([[0, 7, 9, 21, 2]])


def save_adapter(base, folder, loader=transformers.AutoModel, **settings):
    """An adapter that peft itself wrote, and the output that peft gives for it."""
    config = peft.LoraConfig(**{"r": 4, "lora_alpha": 6, "target_modules": ["query", "dense"], **settings})
    model = peft.get_peft_model(loader.from_pretrained(base), config).eval()
    for name, weight in model.named_parameters():
        if "lora_" in name:
            weight.data.normal_(std=0.2)
    model.save_pretrained(folder, save_embedding_layers=False)
    return model(input_ids=IDS, output_hidden_states=True).hidden_states[-1]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"use_rslora": True, "alpha_pattern": {"query": 20}, "rank_pattern": {"query": 2}},
        {"target_modules": ["word_embeddings", "value"]},
        {"loader": transformers.AutoModelForSequenceClassification, "task_type": "SEQ_CLS"},
    ],
)
def test_an_adapter_gives_what_peft_gives_without_peft(one_pass_model, tmp_path, monkeypatch, settings):
    expected = save_adapter(one_pass_model, tmp_path, **settings)
    monkeypatch.setitem(sys.modules, "peft", None)
    merged = load_model(Checkpoint.find(tmp_path))
    torch.testing.assert_close(merged(IDS).last_hidden_state, expected, atol=1e-4, rtol=0)


def test_other_kinds_of_adapter_are_refused(one_pass_model, tmp_path):
    save_adapter(one_pass_model, tmp_path, use_dora=True)
    with pytest.raises(UserError, match=r"no plain LoRA adapter.*--model small"):
        Encoder.load(tmp_path)


def test_the_fingerprint_covers_adapter_and_base_but_not_their_paths(tmp_path):
    def fingerprint(**changes):
        file = tmp_path / "adapter" / "adapter_config.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | changes))
        return Checkpoint.find(file.parent).fingerprint()

    base = save_tiny_model(tmp_path / "base")
    save_adapter(base, tmp_path / "adapter")
    seen = [fingerprint()]
    assert fingerprint(base_model_name_or_path=str(shutil.copytree(base, tmp_path / "copy"))) == seen[0]
    seen.append(fingerprint(lora_alpha=7))
    seen.append(fingerprint(base_model_name_or_path=save_tiny_model(tmp_path / "other", seed=1)))
    save_adapter(base, tmp_path / "adapter")
    assert len({*seen, fingerprint()}) == 4


def test_an_adapter_keeps_its_layers_and_notices_a_changed_base(tmp_path, capsys):
    base, out = save_tiny_model(tmp_path / "base"), tmp_path / "adapter"
    flags = ["--kind", "one-pass", "--lora-rank", 2, "--layers", 1, "--epochs", 1, "--base", base]
    run_command(capsys, "train", write_xl_wic(tmp_path / "pairs.txt"), "--out", out, *flags)
    assert len(load_model(Checkpoint.find(out)).encoder.layer) == 1
    assert Checkpoint.find(out).cautions("en") == []
    save_tiny_model(tmp_path / "base", seed=1)
    with pytest.raises(UserError, match="has changed since it was trained"):
        Encoder.load(out)


def test_cautions(one_pass_model, marked_model, tmp_path):
    (untrained,) = Checkpoint.find(one_pass_model).cautions("en")
    assert "no sign of training for word meaning" in untrained
    released = Checkpoint.find(shutil.copytree(marked_model, tmp_path / "xl-lexeme"))
    assert released.cautions("de") == []
    assert ["fail on Latin" in caution for caution in released.cautions("la")] == [True]
    small = Checkpoint("small", PACKAGED["small"], Checkpoint("sentence-transformers/LaBSE", tmp_path))
    assert small.cautions("nb") == []
    assert ["not trained on the language 'enm'" in caution for caution in small.cautions("enm")] == [True]


def test_the_packaged_adapter_is_small_and_comes_from_its_recipe():
    folder = PACKAGED["small"]
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 6_000_000
    recipe = json.loads(json.dumps(asdict(read_recipe("conf/small.toml", {}))))
    assert Checkpoint("small", folder).recipe | {"data_folder": None} == recipe
