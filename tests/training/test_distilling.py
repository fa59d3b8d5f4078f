"""A tiny student learns from a tiny teacher."""

import json
import lzma
import random
import shutil

import pytest
import torch
from safetensors.torch import load_file

from tests.corpus import ROOT
from tests.models import WORDS, tiny_tokenizer
from xllexeme import Encoder
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.network_files import load_network
from xllexeme.training.distilling import fitting
from xllexeme.training.distilling.__main__ import main
from xllexeme.training.distilling.lessons import read_lessons
from xllexeme.training.distilling.recipe import Text, Training, read_recipe
from xllexeme.training.distilling.spread import match_spread, spread
from xllexeme.training.distilling.student import Student
from xllexeme.training.distilling.texts import draw_sentences

SETTINGS = {
    "width": 32,
    "layers": 2,
    "heads": 2,
    "feed_forward": 16,
    "last_feed_forward": 48,
    "reach": 4,
    "dimension": 24,
    "common_share": 1.0,
    "steps": 60,
    "batch_tokens": 512,
    "learning_rate": 0.02,
}


def distil(folder, teacher, out, text='path = "texts.txt"', **changes):
    chance = random.Random(0)
    lines = [" ".join(chance.choices(WORDS.split(), k=chance.choice([7, 9]))) + " ." for _ in range(300)]
    (folder / "texts.txt").write_text("\n".join([*lines, "horse " * 150]))
    settings = {"teacher": teacher, **SETTINGS, **changes}
    recipe = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    (folder / "recipe.toml").write_text(f"{recipe}[[text]]\n{text}\n")
    places = ["--data-folder", folder, "--work", folder / "work", "--out", folder / out]
    main([str(argument) for argument in (folder / "recipe.toml", *places)])
    return folder / out


@pytest.fixture(scope="module")
def trained(tmp_path_factory, one_pass_model):
    return distil(tmp_path_factory.mktemp("distilled"), one_pass_model, "student")


def test_a_student_learns_and_is_saved_under_the_names_of_bert(trained, one_pass_model):
    record = json.loads((trained / "training.json").read_text())
    assert record["last_loss"] < record["first_loss"] / 2
    # The line that is longer than a window is left out.
    assert record["sentences"] == 300
    assert (
        json.loads((trained / "student_config.json").read_text())["base_model_name_or_path"] == one_pass_model
    )
    weights = load_file(trained / "student.safetensors")
    assert {weight.dtype for weight in weights.values()} == {torch.float16}
    assert weights["encoder.layer.0.attention.relative_bias"].shape == (2, 9)
    assert weights["encoder.layer.0.intermediate.dense.weight"].shape == (16, 32)
    assert weights["encoder.layer.1.intermediate.dense.weight"].shape == (48, 32)
    assert weights["head.weight"].shape == (24, 32)


def test_the_encoder_gives_the_vectors_that_were_trained(trained, one_pass_model):
    text = "the pilot landed the planes on a long green field ."
    found = Encoder.load(trained, "cpu", "fp32").encode([(text, 4, 9), (text, 21, 27)])
    student = Student(torch.tensor(load_network(Checkpoint.find(one_pass_model)).words), Training(**SETTINGS))
    (state_file,) = trained.parent.glob("work/*/state-*.pt")
    student.load_state_dict(torch.load(state_file)[0][0])
    window = torch.tensor(tiny_tokenizer()(text)["input_ids"])
    expected = student([window], [torch.tensor([[2, 3], [5, 7]])]).detach()
    expected[:, 0] *= json.loads((trained / "training.json").read_text())["first_component_factor"]
    torch.testing.assert_close(torch.from_numpy(found), expected, atol=0.02, rtol=0)


def test_an_interrupted_run_ends_with_the_same_weights(trained, one_pass_model, tmp_path, monkeypatch):
    save = fitting.save_whole

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fitting, "_STEPS_BETWEEN_SAVES", 25)
        patch.setattr(fitting, "save_whole", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            distil(tmp_path, one_pass_model, "resumed")
    assert list(tmp_path.glob("work/*/state-*.pt"))
    resumed = distil(tmp_path, one_pass_model, "resumed")
    assert (resumed / "student.safetensors").read_bytes() == (trained / "student.safetensors").read_bytes()


def test_another_student_shares_the_lessons(trained, one_pass_model, tmp_path):
    shutil.copytree(trained.parent / "work", tmp_path / "work")
    distil(tmp_path, one_pass_model, "narrow", width=16, steps=2)
    assert len(list(tmp_path.glob("work/*/lessons-*"))) == 1
    assert len(list(tmp_path.glob("work/*/state-*"))) == 2


def test_usages_are_moved_as_far_apart_as_the_targets(trained):
    (taught,) = (trained.parent / "work").iterdir()
    lessons = read_lessons(taught)
    stems = torch.cat([lesson.stems for lesson in lessons])
    wanted = spread(torch.cat([lesson.targets for lesson in lessons]).float(), stems)
    torch.manual_seed(0)
    student = Student(torch.randn(500, 32), Training(**SETTINGS))

    def found():
        vectors = student([lesson.ids for lesson in lessons], [lesson.spans for lesson in lessons])
        return spread(vectors.detach(), stems)

    # An untrained student varies little with the context, unless it attends strongly.
    with torch.no_grad():
        for layer in student.layers:
            layer.mix.weight *= 20
        student.head.bias[0] = 8
    assert found() < 0.8 * wanted
    assert match_spread(student, lessons) < 1
    assert found() == pytest.approx(wanted, rel=0.01)


def test_a_word_has_the_same_vector_in_any_batch():
    torch.manual_seed(0)
    student = Student(torch.randn(50, 32), Training(**SETTINGS))
    windows = [torch.randint(50, (length,)) for length in (12, 12, 5, 12)]
    spans = [torch.tensor([[1, 2], [2, 4]])] * 4
    alone = [student([window], [spans[0]]) for window in windows]
    torch.testing.assert_close(student(windows, spans), torch.cat(alone))


def test_sentences_are_taken_from_among_markup(tmp_path):
    tagged = "# id = 1\n# text = The_DT plane_NN landed_VB here. It was a_DT smooth landing.\n"
    (tmp_path / "dev.conllu.xz").write_bytes(lzma.compress(tagged.encode()))
    (tmp_path / "test.conllu").write_text("# text = This must never be learnt from.\n")
    text = Text(path="*.conllu*", skip="^test", passage="^# text = (.+)", markup=r"_\S*")
    assert sorted(draw_sentences([text], tmp_path, 0)) == [
        "It was a smooth landing.",
        "The plane landed here.",
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"heads": 5}, "cannot be divided among 5 heads"),
        ({"dimension": 64}, "above the teacher's"),
        ({"widht": 8}, "unknown setting"),
        ({"text": 'path = "absent.txt"'}, "no such file"),
        ({"text": "sentences = 5"}, "needs a path"),
        ({"text": 'path = "texts.txt"\npassage = "("'}, "no regular expression"),
        ({"text": 'path = "texts.txt"\npassage = "zebra"'}, "holds no sentences"),
        ({"text": 'path = "texts.txt"\npassage = "(?:horse ){150}"'}, "fits the teacher's window"),
    ],
)
def test_a_faulty_recipe_is_named(tmp_path, one_pass_model, changes, message):
    with pytest.raises(SystemExit, match=message):
        distil(tmp_path, one_pass_model, "student", **changes)
    assert not (tmp_path / "student").exists()


def test_a_marked_model_cannot_teach(tmp_path, marked_model):
    with pytest.raises(SystemExit, match="must be one-pass"):
        distil(tmp_path, marked_model, "student")


def test_the_packaged_student_came_from_the_recipe():
    training, texts = read_recipe(ROOT / "conf" / "fast.toml")
    folder = ROOT / "xllexeme" / "models" / "fast"
    recorded = json.loads((folder / "training.json").read_text())["recipe"]
    assert [Text(**text) for text in recorded.pop("text")] == texts
    assert Training(**recorded) == training
    assert (folder / "student.safetensors").stat().st_size < 10_000_000
