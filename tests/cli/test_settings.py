"""Settings, and the mistakes that are caught before Spark starts."""

import pytest

from tests import corpus
from xllexeme.pipeline import job
from xllexeme.settings import Settings, read_config


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--periods", "1800-1900,1900-1950"], "overlap"),
        (["--language", "englsh"], "did you mean english"),
        (["--smaple", "3"], "did you mean --sample"),
        (["--sample", "many"], "--sample must be a whole number"),
        (["--sample", "0"], "--sample must be from 1"),
        (["--match", "stem"], "one of lemma, form"),
        (["--words", "absent.txt"], "absent.txt"),
        (["--where", "news"], "FIELD=VALUE"),
        (["--config", "absent.toml"], "cannot read the settings file"),
        (["--model", "./absent"], "--model small"),
    ],
)
def test_mistakes_get_one_line_and_no_spark(arguments, message, cli, tmp_path, one_pass_model, monkeypatch):
    monkeypatch.delattr(job, "spark_context")
    archive = corpus.write(tmp_path / "archive", corpus.documents(2))
    status, output, said = cli(
        "run", archive, "--store", tmp_path / "s", "--model", one_pass_model, *arguments
    )
    assert (status, output, said.count("\n")) == (2, "", 1)
    assert message in said
    assert not list(tmp_path.glob("s/*"))


def test_no_java_and_no_files_are_named(tmp_path):
    archive = corpus.write(tmp_path / "archive", corpus.documents(2))
    done = corpus.command("extract", archive, "--store", tmp_path / "s", env={"PATH": str(tmp_path)})
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "needs Java" in done.stderr
    (tmp_path / "empty").mkdir()
    assert (
        "no files to read" in corpus.command("extract", tmp_path / "empty", "--store", tmp_path / "s").stderr
    )


def test_a_folder_that_is_no_store_is_left_alone(cli, tmp_path):
    archive = corpus.write(tmp_path / "archive", corpus.documents(2))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "thesis.txt").write_text("years of work")
    assert "is not a store" in cli("extract", archive, "--store", tmp_path / "mine")[2]
    assert [file.name for file in (tmp_path / "mine").iterdir()] == ["thesis.txt"]


def test_a_newer_format_is_refused(cli, tmp_path):
    (tmp_path / "xllexeme-store.json").write_text('{"format": 99}')
    assert all(
        "upgrade xllexeme" in cli(command, "--store", tmp_path)[2] for command in ("top", "score", "vacuum")
    )


def test_a_settings_file_as_people_write_it(tmp_path):
    lines = ['Min-Count = "5"', 'PERIODS = "1800-1899; 1900-1999"', 'words = "list.txt"']
    text = "\r\n".join([*lines, "[Spark]", "ui.enabled = false"])
    (tmp_path / "c.toml").write_text(text, encoding="utf-8-sig")
    given, properties = read_config(tmp_path / "c.toml")
    assert given == {
        "min_count": 5,
        "periods": ("1800-1899", "1900-1999"),
        "words": (str(tmp_path / "list.txt"),),
    }
    assert properties == {"spark.ui.enabled": "false"}


@pytest.mark.parametrize("name", ["laptop", "cluster"])
def test_the_example_settings_are_valid(name):
    assert Settings(**read_config(corpus.ROOT / "conf" / f"{name}.toml")[0]).sample >= 50
