import gzip
import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

from tests import annotated
from tests.annotated import run_command, usage, write_table, write_wug
from tests.models import WORDS
from xllexeme import Encoder
from xllexeme.common.correlation import Correlation, correlate, fisher_z
from xllexeme.evaluation.baselines import count_vector_distance, frequency_difference
from xllexeme.evaluation.wug_tasks import find_wug_tasks

GOLD = {"plane": 0.9, "bank": 0.7, "horse": 0.1, "river": 0.2, "table": 0.4, "cloud": 0.5}


@pytest.fixture(scope="module")
def usages():
    random, fillers = np.random.default_rng(0), WORDS.split()[:13]
    texts = lambda word: [" ".join([*random.choice(fillers, 5), word]) for _ in range(6)]  # noqa: E731
    return {word: [[usage(text, word) for text in texts(word)] for _ in range(2)] for word in GOLD}


@pytest.fixture
def wug(tmp_path, usages):
    for word, periods in usages.items():
        write_wug(tmp_path / "wug", word, *periods, [["u0", "u6", 4 - 3 * GOLD[word]], ["u0", "u1", 1]])
    return tmp_path / "wug"


def plain_apd(model, usages):
    encoder = Encoder.load(model)
    return [cdist(*map(encoder.encode, periods), "cosine").mean() for periods in usages.values()]


def test_every_source_of_gold_gives_the_plain_correlation(capsys, wug, usages, one_pass_model, caplog):
    def correlation(*flags):
        rows = run_command(capsys, "evaluate", wug, "--model", one_pass_model, *flags)
        assert [(row["score"], row["words"]) for row in rows] == [
            (s, 6) for s in ("apd", "prt", "shift", "change")
        ]
        return rows[0]["spearman"]

    expected = spearmanr(plain_apd(one_pass_model, usages), list(GOLD.values()))[0]
    assert abs(expected) > 0.05
    assert correlation() == pytest.approx(expected)
    stats = wug / "stats" / "stats_groupings.csv"
    write_table(stats, [["lemma", "COMPARE"], *GOLD.items()])
    assert correlation() == pytest.approx(-expected)
    assert correlation("--gold", write_table(wug / "gold.txt", GOLD.items())) == pytest.approx(expected)
    write_table(stats, [["lemma", "change_graded", "COMPARE"], *([w, v, v] for w, v in GOLD.items())])
    assert correlation() == pytest.approx(expected)
    assert "no sign of training for word meaning" in caplog.text


def test_repeats_average_the_draws_and_systems_are_compared(capsys, wug, one_pass_model):
    command = ["evaluate", wug, "--model", one_pass_model, "--sample", 2]
    draws = [run_command(capsys, *command, "--seed", seed)[0]["spearman"] for seed in range(3)]
    first, *_, counts = run_command(capsys, *command, "--repeats", 3, "--baseline", "count-vectors")
    assert (first["spearman"], first["spread"]) == pytest.approx((np.mean(draws), np.std(draws, ddof=1)))
    assert first["spread"] > 0
    lead = math.atanh(counts["spearman"]) - math.atanh(first["spearman"])
    assert counts["z"] == pytest.approx(lead / math.sqrt(2 / 3))


def test_a_cross_encoder_ranks_words_but_gives_no_vectors(capsys, wug, one_pass_model, tmp_path):
    flags = ["--kind", "cross-encoder", "--base", one_pass_model, "--epochs", 1]
    run_command(capsys, "train", wug, "--out", tmp_path / "cross", *flags)
    (row,) = run_command(capsys, "evaluate", wug, "--model", tmp_path / "cross")
    assert (row["score"], row["words"]) == ("apd", 6)
    assert row["low"] < row["spearman"] < row["high"]
    with pytest.raises(ValueError, match="gives no vectors"):
        Encoder.load(tmp_path / "cross")


def test_the_baselines_by_hand(tmp_path):
    write_wug(tmp_path, "b", [("a b a c", 2, 3)], [("a b c", 2, 3), ("b new", 0, 1)])
    (task,) = find_wug_tasks(tmp_path, {"b": 1})
    assert frequency_difference(task) == {"b": pytest.approx(2 / 5 - 1 / 4)}
    # Over the shared words a and c, the counts are (2, 1) and (1, 1).
    assert count_vector_distance(task) == {"b": pytest.approx(1 - 3 / math.sqrt(10))}


def test_the_interval_covers_the_true_correlation():
    random, covered = np.random.default_rng(0), 0
    true = 6 / math.pi * math.asin(0.7 / 2)
    for _ in range(100):
        gold, scores = random.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 40).T
        found = correlate(dict(enumerate(gold)), [dict(enumerate(scores))])
        assert found.spearman == pytest.approx(spearmanr(gold, scores)[0])
        covered += found.low < true < found.high
    assert 88 <= covered < 100


def test_an_undefined_correlation_is_null_and_fishers_z_by_hand():
    constant = correlate(GOLD, [dict.fromkeys(GOLD, 0.0)])
    assert constant == Correlation(6)
    assert fisher_z(constant, Correlation(53, 0.5)) == (None, None)
    # (1.0986 - 0.5493) / sqrt(2 / 50)
    assert fisher_z(Correlation(53, 0.8), Correlation(53, 0.5)) == pytest.approx((2.7465, 0.0060), abs=1e-4)


def test_the_threshold_comes_from_development_pairs_only(capsys, tmp_path, one_pass_model):
    command = ["evaluate", annotated.write_xl_wic(tmp_path / "test.txt"), "--model", one_pass_model]
    assert run_command(capsys, *command)[0]["threshold"] == 0.25
    all_same = write_table(tmp_path / "dev.txt", [["a", "N", 0, 1, 0, 1, "a bank", "a bank", 1]])
    (row,) = run_command(capsys, *command, "--development", all_same)
    assert row["threshold"] < 1e-4
    assert row["accuracy"] == 18 / 30
    assert "baselines need" in run_command(capsys, *command, "--baseline", "frequency")


@pytest.mark.parametrize("version", ["lemma", pytest.param("token", marks=pytest.mark.soak)])
def test_the_semeval_layout_goes_through_the_pipeline(capsys, tmp_path, usages, one_pass_model, version):
    folder, answers = tmp_path / "semeval2020_ulscd_eng", tmp_path / "out"
    write_table(folder / "targets.txt", ([f"{word}_nn"] for word in [*GOLD, "absent"]))
    write_table(folder / "truth" / "graded.txt", ([f"{word}_nn", value] for word, value in GOLD.items()))
    for period in (0, 1):
        file = folder / f"corpus{period + 1}" / version / "ccoha.txt.gz"
        file.parent.mkdir(parents=True)
        tag = "_nn" if version == "lemma" else ""
        lines = (f"{text}{tag}\n" for periods in usages.values() for text, _, _ in periods[period])
        file.write_bytes(gzip.compress("".join(lines).encode()))
    command = ["evaluate", folder, "--model", one_pass_model, "--answers", answers]
    rows = run_command(capsys, *command)
    expected = plain_apd(one_pass_model, usages)
    assert rows[0]["spearman"] == pytest.approx(spearmanr(expected, list(GOLD.values()))[0])
    binary, graded = (np.loadtxt(answers / f"answer/task{n}/english.txt", str) for n in (1, 2))
    assert list(graded[:, 0]) == list(binary[:, 0]) == [f"{word}_nn" for word in [*GOLD, "absent"]]
    assert graded[:, 1].astype(float) == pytest.approx([*expected, np.mean(expected)], abs=1e-3)
    assert list(binary[:, 1]) == [str(int(value > np.mean(expected))) for value in [*expected, 0]]
    assert "nothing is overwritten" in run_command(capsys, *command)


def test_rushifteval_is_three_tasks_of_its_test_words(public_data):
    tasks = find_wug_tasks(public_data / "change" / "rushifteval", None)
    assert [(task.name, len(task.words)) for task in tasks] == [(f"rushifteval{n}", 99) for n in (1, 2, 3)]
    assert [task.gold["авторитет"] for task in tasks] == pytest.approx([-3.233, -2.956, -2.844], abs=1e-3)


@pytest.mark.soak
@pytest.mark.parametrize(
    ("name", "floor"), [("dwug_en", 0.7), ("dwug_de", 0.74), ("nordiachange", 0.62), ("rushifteval", 0.6)]
)
def test_the_small_model_keeps_its_figures(capsys, public_data, name, floor):
    rows = run_command(capsys, "evaluate", public_data / "change" / name, "--model", "small")
    assert min(row["spearman"] for row in rows if row["score"] == "apd") >= floor
