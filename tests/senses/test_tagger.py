import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

from tests.senses.conftest import usage
from tests.senses.lexicon import key, synset
from xllexeme import UserError
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.senses import Code, grammar
from xllexeme.senses.matching import head

EXAMPLES = [usage("the bank was green", "bank"), usage("the bank lent it", "bank")]


@pytest.fixture
def install_head(one_pass_model, tmp_path, monkeypatch):
    """Installs a head for the tiny model, whose fit is the cosine with a sense's examples."""

    def install(thresholds):
        entry = torch.cat([torch.eye(32) * weight for weight in (0, 0, 1, 0)], 1)
        weights = {
            "usage": torch.eye(32),
            "entry": entry,
            "field": torch.zeros(45, 32),
            "mix": torch.zeros(4),
        }
        numbers = {"scale": 50.0, "frequency": 0.0, "thresholds": thresholds}
        weights |= {name: torch.tensor(value) for name, value in numbers.items()}
        monkeypatch.setattr(head, "HEAD", tmp_path / "head.safetensors")
        model = Checkpoint.find(one_pass_model).fingerprint()
        save_file(weights, head.HEAD, {"format": head.FORMAT, "model": model})

    return install


@pytest.mark.parametrize("model", ["one_pass_model", "marked_model"])
def test_a_senses_own_example_gets_that_sense(load, model, request):
    tags = load(method="encoder", model=request.getfixturevalue(model)).tag(EXAMPLES)
    assert [tag.sense for tag in tags] == [key("bank", "shore"), key("bank", "lender")]
    assert tags[0][1:] == (
        "sloping land by a stream",
        tags[0].score,
        tags[0].code,
        None,
        ("bank", "shore"),
        synset("shore"),
    )
    assert all(0 < tag.score < 1 for tag in tags)


def test_glosses_are_encoded_once_and_give_the_same_tags_from_disk(
    load, one_pass_model, tmp_path, monkeypatch
):
    monkeypatch.setenv("XLLEXEME_CACHE", str(tmp_path))
    cold = load(model=one_pass_model)
    warm = load(model=one_pass_model)
    assert cold.tag(EXAMPLES) == warm.tag(EXAMPLES)
    assert cold.scoring.matcher._encoder.tokens_encoded > 3 * warm.scoring.matcher._encoder.tokens_encoded


def test_unknown_and_unambiguous_words_need_no_model(load, one_pass_model):
    tagger = load(model=one_pass_model)
    unknown, wrong_pos, only = tagger.tag(
        [("a blorp", 2, 7), ("river", 0, 5, None, "VERB"), ("rivers", 0, 6)]
    )
    assert unknown[:5] == (None, None, None, None, "the dictionary has no word 'blorp'")
    assert wrong_pos.reason == "the dictionary has no verb 'river'"
    assert only.sense == key("river", "river") and 0.5 < only.score < 1
    assert tagger.tag([]) == [] and "matcher" not in vars(tagger.scoring)
    with pytest.raises(UserError, match="outside its text"):
        tagger.tag([("bank", 0, 9)])


@pytest.mark.parametrize(
    ("language", "text", "word", "name", "fields"),
    [
        ("en", "two PLANES left", "PLANES", "aircraft", {"pos": 1, "noun_type": 6, "number": 2}),
        ("en", "the Thames's mouth", "Thames's", "thames", {"noun_type": 1, "number": 1}),
        ("en", "the women", "women", "woman", {"noun_type": 2, "number": 2, "gender": grammar.FEMININE}),
        ("en", "it took off", "took off", "depart", {"pos": 2, "tense": grammar.PAST}),
        ("en", "it will fly", "fly", "fly", {"tense": grammar.FUTURE}),
        (
            "en",
            "it has been flown",
            "flown",
            "fly",
            {"tense": grammar.PRESENT | grammar.PERFECT | grammar.PASSIVE},
        ),
        ("en", "it was flying", "flying", "fly", {"tense": grammar.PAST | grammar.PROGRESSIVE}),
        ("en", "greener grass", "greener", "green", {"pos": 3, "sense_number": 1, "tense": 0}),
        ("French", "les avions", "avions", "aircraft", {"noun_type": 6, "number": 2}),
        ("fr", "sur la rive", "rive", "shore", {"sense_number": 2, "gender": grammar.FEMININE}),
        ("fr", "il volera", "volera", "fly", {"tense": grammar.FUTURE}),
        ("de", "an das Ufer", "Ufer", "shore", {"number": 1, "gender": grammar.NEUTER}),
        ("de", "wir fliegen", "fliegen", "fly", {"pos": 2}),
        ("de", "die Fliegen", "Fliegen", "woman", {"pos": 1}),
        ("es", "los aviones", "aviones", "aircraft", {"number": 2, "gender": grammar.MASCULINE}),
        ("es", "ella voló", "voló", "fly", {"tense": grammar.PAST}),
    ],
)
def test_inflected_forms_get_their_sense_and_code(load, language, text, word, name, fields):
    (tag,) = load(language, method="frequency").tag([usage(text, word)])
    assert tag.synset == synset(name)
    assert fields.items() <= Code.unpack(tag.code)._asdict().items()


@given(st.integers(0, 2**30 - 1))
def test_every_code_unpacks_and_packs_again(code):
    assert Code.unpack(code).pack() == code


def test_the_code_has_the_documented_layout():
    assert Code(1, 59, 2, 1, 3, 129).pack() == 0b001_0111011_0010_001_011_10000001_00
    with pytest.raises(ValueError, match="does not fit"):
        Code(1, 128).pack()


def test_clusters_are_named_unless_no_sense_fits(load, one_pass_model, install_head):
    install_head([[-50.0, 49.9], [50.0, 50.0]])
    strange = [usage("she saw a new bank of cloud", "bank"), usage("old bank horses", "bank")]
    words = [("bank", [EXAMPLES[:1] * 2, strange, strange[:1]]), ("blorp", [[("blorp", 0, 5)]]), ("bank", [])]
    (fitting, unfit, single), (unknown,), nothing = load(model=one_pass_model).name_clusters(words)
    assert fitting.sense == key("bank", "shore") and single.sense and nothing == []
    assert unfit[:2] == unknown[:2] == (None, None) and unfit.reason != unknown.reason


def test_the_head_serves_only_its_own_model(load, one_pass_model, marked_model, install_head):
    install_head([[1.0], [1.0]])
    assert "usage" in load(model=one_pass_model).scoring.matcher.weights
    assert load(model=one_pass_model, head=False).scoring.matcher.weights is head.PLAIN
    assert load(model=marked_model).scoring.matcher.weights is head.PLAIN


def test_importing_is_cheap():
    slow = "{'torch', 'nltk', 'gensim'}"
    script = f"import sys, xllexeme.senses, xllexeme.cli.senses; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.soak
def test_the_default_beats_the_first_sense_on_semeval_2007(senses, public_data):
    folder = public_data / "senses"
    named = ["--wordnet", folder / "wordnet-3.0", "--method", "default"]
    row, *_ = senses("evaluate", folder / "raganato-wsd-eval" / "semeval2007", *named)
    assert row["baseline_f1"] == 55.16 and row["f1"] > 66


@pytest.mark.soak
def test_the_packaged_head_belongs_to_the_packaged_model(load):
    assert load().scoring.matcher.weights["thresholds"].shape == (2, 5)
