"""Tokenizers that are read without transformers, against those that it builds."""

import json
import random
import shutil
import subprocess
import sys

import pytest
import transformers

from tests.encoder.test_windows import described, hostile_usages
from tests.models import LETTERS, WORDS
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.tokenizer import auto_tokenizer, load_tokenizer


def check_alike(checkpoint, monkeypatch, needs_transformers):
    theirs = Pieces(auto_tokenizer(checkpoint).backend_tokenizer, 24)
    if not needs_transformers:
        monkeypatch.setitem(sys.modules, "transformers", None)
    ours = Pieces(load_tokenizer(checkpoint), 24)
    usages = [usage for seed in range(20) for usage in hostile_usages(random.Random(seed))]
    assert described(ours.windows(usages)) == described(theirs.windows(usages))


@pytest.mark.parametrize("model", ["one_pass_model", "marked_model"])
def test_a_tokenizer_that_is_used_as_saved(model, request, monkeypatch):
    check_alike(Checkpoint.find(request.getfixturevalue(model)), monkeypatch, needs_transformers=False)


@pytest.mark.parametrize("marked", [False, True])
def test_xlm_roberta(marked, tmp_path, monkeypatch):
    name = "FacebookAI/xlm-roberta-base"
    if marked:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        tokenizer.add_tokens(["<t>", "</t>"])
        tokenizer.save_pretrained(tmp_path)
    else:
        for file in ("config.json", "tokenizer.json", "tokenizer_config.json"):
            shutil.copy(transformers.utils.cached_file(name, file), tmp_path)
    check_alike(Checkpoint(name, tmp_path), monkeypatch, needs_transformers=False)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"do_lower_case": False},
        {"strip_accents": False},
        {"tokenize_chinese_chars": False},
        {"cls_token": "[MASK]"},
        {"extra_special_tokens": ["<t>", "</t>"]},
        {"added_tokens_decoder": {"900": {"content": "lane", "special": False}}},
    ],
)
def test_settings_overrule_the_saved_tokenizer_as_in_transformers(changes, tmp_path, monkeypatch):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *LETTERS, "中"]
    pieces += [f"##{letter}" for letter in LETTERS]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    transformers.BertTokenizer(vocabulary).save_pretrained(tmp_path)
    transformers.BertConfig().save_pretrained(tmp_path)
    file = tmp_path / "tokenizer_config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))
    check_alike(Checkpoint("bert", tmp_path), monkeypatch, needs_transformers=bool(changes))


def test_small_is_tokenised_without_torch_or_transformers():
    code = (
        "import sys, xllexeme.pipeline.encode.worker;"
        "from xllexeme.encoder import checkpoint, pieces, tokenizer;"
        "found = tokenizer.load_tokenizer(checkpoint.Checkpoint.find('small'));"
        "(ids,) = pieces.Pieces(found, 128).ids(['a plane']);"
        "print(len(ids), {'torch', 'transformers'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "2 set()"
