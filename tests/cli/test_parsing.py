"""A command line may be typed in many ways, and each mistake in it gets one line."""

import os
import shlex
import subprocess
import sys

import pytest

from tests.cli.lines import keywords
from xllexeme import Store


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("top --store=s --by=APD --format JSON -n5", {"store": "s", "by": "apd", "format": "json", "n": 5}),
        ("top --sto s --keep --form=csv -n=5", {"keep_look_alikes": True, "format": "csv", "n": 5}),
        ("top --between 1850 1950 --store s", {"between": ("1850", "1950")}),
        ("top --between any -n 3 --store s", {"between": ("any",), "n": 3}),
        ("top --store s --between=any", {"between": ("any",)}),
        ("top --store s --between any --between 1850 1950", {"between": ("1850", "1950")}),
        ("top --between -500 -100 --store s -n -1", {"between": ("-500", "-100"), "n": -1}),
        ("profile --between 1850 1950 plane --store s", {"between": ("1850", "1950"), "word": "plane"}),
        ("usages --period -44 --store s -5", {"period": "-44", "word": "-5"}),
        ("usages --store s -- --help", {"word": "--help"}),
        ("usages plane --store s --where a=1 --where='b=2 3'", {"where": ("a=1", "b=2 3")}),
        ("similar '- a <t>plane</t>' --store s", {"text": "- a <t>plane</t>"}),
        ("export --store s --out o", {"kinds": ()}),
        ("export usages --store s vectors --out o", {"kinds": ("usages", "vectors")}),
        ("similarity search --store s --file -", {"passage": None, "file": "-"}),
        ("similarity score - --vectors a b --method DTW", {"file": "-", "vectors": ("a", "b")}),
        ("train a b --development c d --out o --development e", {"development": ("c", "d", "e")}),
        ("train --development=c a --out o", {"data": ("a",), "development": ("c",)}),
        ("train a --out o --no-dropout --search", {"dropout": False, "search": True}),
        ("run a --store s --words '' --match '' --sample=", {"words": "", "match": "", "sample": ""}),
        ("run a --store s --language de --match Form", {"language": "de", "match": "form"}),
        ("run a --store s --periods -200--101,-100--1", {"periods": "-200--101,-100--1"}),
    ],
)
def test_ways_to_type_a_line(line, expected):
    found = keywords(shlex.split(line))
    assert {name: found[name] for name in expected} == expected


def test_a_setting_that_is_not_given_is_left_to_the_store_or_the_recipe():
    assert set(keywords(["score", "--store", "s"])) == {"store", "config", "verbose", "format"}
    assert set(keywords(["train", "--out", "o"])) == {"data", "out", "config", "format"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "COMMAND is required (see xllexeme --help)"),
        ("date", "COMMAND is required (see xllexeme date --help)"),
        ("drfit plane", "unknown command 'drfit' (did you mean drift?)"),
        ("date predcit x", "unknown command 'predcit' (did you mean predict?)"),
        ("--verison", "unknown option --verison (did you mean --version?)"),
        ("top --store s --betwen=any", "unknown option --betwen (did you mean --between"),
        ("top --store s --by shfit", "not 'shfit' (did you mean shift?)"),
        ("run a --store s --match lema", "not 'lema' (did you mean lemma"),
        ("top --s s", "ambiguous option --s: it could be --store, --snapshot, --since"),
        ("top", "--store is required (see xllexeme top --help)"),
        ("drift --store s", "WORD is required"),
        ("similarity train --out o", "DATA is required"),
        ("drift plane cell --store s", "unexpected argument 'cell'"),
        ("run a --store --append", "--store needs a value"),
        ("top --store s --between", "--between needs a value"),
        ("turnover --between 1850 --store s", "--between needs 2 values"),
        ("top --store s --all=yes", "--all takes no value"),
        ("top --store s -n many", "-n must be a whole number, not 'many'"),
        ("date audit a --threshold nan", "--threshold must be a number of ordinary size"),
        ("similarity align a b --words 1", "--words must be at least 2"),
        ("top --store s -n 5 --all", "--all is not allowed with -n"),
        ("export --store s --out o --words a -n 5", "-n is not allowed with --words"),
        ("similarity search text --file f --store s", "--file is not allowed with PASSAGE"),
        ("similarity search --store s", "PASSAGE or --file is required"),
    ],
)
def test_a_mistake_gets_one_line(line, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output, said = cli(*line.split())
    assert (status, output, said.count("\n")) == (2, "", 1)
    assert message in said
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("failure", "status", "said"),
    [
        (KeyboardInterrupt(), 130, "xllexeme: interrupted\n"),
        (OSError("disk full"), 1, "xllexeme: disk full\n"),
    ],
)
def test_a_command_that_is_stopped_says_why(failure, status, said, cli, monkeypatch):
    def fail(*arguments):
        raise failure

    monkeypatch.setattr(Store, "open", fail)
    assert cli("top", "--store", "s") == (status, "", said)


@pytest.mark.parametrize("flag", ["--help", "--all"])
def test_a_reader_that_has_left_is_no_error(flag, store, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    line = [sys.executable, "-m", "xllexeme", "top", "--store", store.snapshot.folder.location, flag]
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    done = subprocess.run(line, stdout=writing_end, stderr=subprocess.PIPE, text=True)
    os.close(writing_end)
    assert done.returncode == 0
    assert "Broken pipe" not in done.stderr
