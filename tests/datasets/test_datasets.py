import shutil
from random import Random

import pytest

from tests import annotated
from tests.annotated import judged_pairs, usage, write_table
from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Pair, TaggedWord
from xllexeme.datasets.sources import read_sources
from xllexeme.training.batches import Curriculum, misspelled, planted
from xllexeme.training.recipe import Recipe
from xllexeme.training.recipe_file import read_recipe
from xllexeme.training.senses import link_words

WRITERS = {
    "wic": annotated.write_wic,
    "xl-wic": lambda folder: annotated.write_xl_wic(folder / "valid.txt"),
    "mcl-wic": annotated.write_mcl_wic,
    "am2ico": lambda folder: annotated.write_am2ico(folder / "dev.tsv"),
}


def pairs_in(path):
    return [pair for file in read_sources([str(path)]) for pair in file.pairs]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("format", WRITERS)
def test_every_format_gives_the_same_pairs(tmp_path, format, windows):
    file = WRITERS[format](tmp_path)
    for saved in tmp_path.iterdir() if windows else ():
        saved.write_text(saved.read_text() + "\n\n", "utf-8-sig", newline="\r\n")
    assert pairs_in(file) == pairs_in(tmp_path) == [Pair(*pair) for pair in judged_pairs()]


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("wic", "4-1", "4-19", r"train.data.txt: line 1: there is no token 19"),
        ("xl-wic", "sky\t1", "sky\tmaybe", r"valid.txt: line 2: the label must be"),
        ("xl-wic", "\t11\t16\t", "\t11\t99\t", r"valid.txt: line 2: the span 11:99"),
        ("xl-wic", "sky\t1", "sky", r"valid.txt: line 2: a labelled pair has 9"),
        ("mcl-wic", '"start2": "11"', '"start2": "x"', r"dev.data: line 12: expected a whole number"),
        ("mcl-wic", '"end1"', '"stop1"', r"dev.data: line 2: has no field 'end1'"),
        ("mcl-wic", '"dev.1",', '"dev.1"', r"dev.data: line 14: not JSON"),
        ("am2ico", "</word> landed", " landed", r"dev.tsv: line 2: no <word>"),
    ],
)
def test_a_malformed_pair_is_reported_with_its_file_and_line(tmp_path, format, old, new, message):
    file = WRITERS[format](tmp_path)
    file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(UserError, match=message):
        pairs_in(file)


def test_a_tar_file_is_read_in_place_without_its_test_split(tmp_path):
    for name in ("dev.tsv", "test.tsv"):
        annotated.write_am2ico(tmp_path / "in" / "de" / name)
    write_table(
        tmp_path / "in" / "fi" / "dev.tsv", [["context1", "context2", "label"], ["<word>b</word>", "c", "T"]]
    )
    packed = shutil.make_archive(tmp_path / "data", "xztar", tmp_path / "in")
    assert len(pairs_in(f"{packed}/de")) == len(pairs_in(f"{packed}/*/test.tsv")) == 30
    with pytest.raises(UserError, match=f"^{packed}/fi/dev.tsv: line 2"):
        pairs_in(packed)


def test_judgments_are_averaged_and_undecided_ones_dropped(tmp_path):
    uses = [usage(text, "bank") for text in annotated.SENSES["bank"][0]]
    judgments = [["u0", "u1", 4], ["u1", "u0", "3.0"], ["u0", "u1", 0], ["u0", "u2", 1], ["u1", "u2", 0]]
    annotated.write_wug(tmp_path, "bank", uses[:1], uses[1:], judgments)
    assert pairs_in(tmp_path) == [Pair("bank", *uses[:2], 2.5 / 3), Pair("bank", uses[0], uses[2], 0)]
    annotated.write_wug(tmp_path, "bank", uses[:1], uses[1:], [*judgments, ["u0", "u9", 2]])
    with pytest.raises(UserError, match=r"judgments.csv: line 7: no use has the identifier 'u9'"):
        pairs_in(tmp_path)


def test_semcor_gives_each_tagged_word_its_span(tmp_path):
    (file,) = read_sources([str(annotated.write_semcor(tmp_path / "br-a01.xml"))])
    assert len(file.words) == 12
    assert file.words[3] == TaggedWord(
        usage("the carpenter saw a plane", "plane"), "plane", "1:01:00::", "01"
    )


def test_close_senses_and_words_of_one_sentence_make_no_pair():
    tags = [("a", "craft", "06"), ("b", "craft", "06"), ("c", "tool", "06"), ("a", "surface", "25")]
    links = link_words([TaggedWord((text, 0, 1), "plane", *sense) for text, *sense in tags])
    assert {link[:3] for link in links} == {(0, 1, 1.0), (1, 3, 0.0), (2, 3, 0.0)}


def test_development_words_go_to_training_or_to_tuning_never_both(tmp_path):
    rows = [[f"w{n // 2}", "N", 0, 1, 0, 1, f"a {n}", "b", n % 2] for n in range(200)]
    file = str(write_table(tmp_path / "valid.txt", rows))
    curriculum = Curriculum(Recipe(development=(file,), batch_size=16))
    assert (len(curriculum.pairs), len(curriculum.tuning), curriculum.steps) == (150, 50, 100)
    assert not {pair.word for pair in curriculum.pairs} & {pair.word for pair in curriculum.tuning}
    seen = [text for step in range(10, 20) for text, _, _ in curriculum.batch(step).usages[::2]]
    assert sorted(seen) == sorted(pair.first[0] for pair in curriculum.pairs)


def test_a_misspelling_changes_only_the_target():
    changed = {misspelled(("a plane landed", 2, 7), Random(seed)) for seed in range(50)}
    assert {(text[:start], text[end:]) for text, start, end in changed} == {("a ", " landed")}
    assert len(changed) > 20


def test_the_papers_recipe():
    recipe = read_recipe("conf/xl-lexeme.toml", {})
    (marked,), (cross,) = (
        recipe.trials(),
        read_recipe("conf/xl-lexeme.toml", {"kind": "Cross-Encoder"}).trials(),
    )
    assert recipe == Recipe(
        data=recipe.data,
        development=recipe.development,
        search_learning_rates=recipe.search_learning_rates,
        search_weight_decays=recipe.search_weight_decays,
    )
    assert [(r.input_tokens, r.weight_decay) for r in (marked, cross)] == [(128, 0), (256, 0.01)]
    searched = read_recipe("conf/xl-lexeme.toml", {"search": True}).trials()
    assert len({(trial.learning_rate, trial.weight_decay) for trial in searched}) == 10


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"epoch": 3}, "did you mean epochs"),
        ({"epochs": "1.5"}, "--epochs must be a whole number"),
        ({"learning_rate": "nan"}, "--learning-rate must be above 0"),
        ({"kind": "siamese"}, "--kind must be one of"),
        ({"search": True}, "name some with --development"),
    ],
)
def test_bad_settings_are_named(flags, message):
    with pytest.raises(UserError, match=message):
        read_recipe(None, {"data": "pairs.txt", **flags})


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("word-in-context/wic", 5428 + 638),
        ("word-in-context/mcl_wic/test/crosslingual/test.en-ru.data", 1000),
        ("word-in-context/xl_wic/xlwic_wn_xlingual/danish_da", 852),
        ("word-in-context/am2ico/data.tar.xz/data/ka", 742),
    ],
)
def test_the_published_files(public_data, path, count):
    assert len(pairs_in(public_data / path)) == count


@pytest.mark.soak
@pytest.mark.parametrize(("name", "share"), [("xl-lexeme", 0.75), ("small", 0.9)])
def test_the_recipes_find_their_data(public_data, name, share):
    recipe = read_recipe(f"conf/{name}.toml", {"data_folder": public_data})
    development = {pair for path in recipe.development for pair in pairs_in(public_data / path)}
    curriculum = Curriculum(recipe)
    assert len(curriculum.tuning) == pytest.approx((1 - share) * len(development), rel=0.01)
    assert len(curriculum.pairs) > len(development) + 8000


def test_a_planted_pair_writes_one_word_over_another_after_the_same_word():
    def pair(word, opening):
        text = f"Then {opening} {word} fell"
        return Pair(word, (word, 0, len(word)), (text, text.index(word), len(text) - 5), 1.0)

    pairs = [pair("plane", "a"), pair("ox", "a"), pair("ride", "to"), pair("sing", "to")]
    made = [own for seed in range(20) for own in planted(pairs, 0.5, Random(seed))]
    assert 20 < len(made) <= 40
    assert all(text[start:end] == word and not same for word, _, (text, start, end), same in made)
    alike = {own.second for own in pairs}
    assert sum(own.second in alike for own in made) > len(made) / 2
    assert planted(pairs, 0, Random(0)) == []
