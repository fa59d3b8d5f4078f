"""Bad text, huge numbers and credentials, in every argument of every command."""

import argparse

import pytest

import xllexeme
from xllexeme import Store, UserError, similarity
from xllexeme.cli.main import command_parser

SECRET = "made/Up+Secret"
# Each is refused before any connection is made.
URIS = [f"s3://MADEUP:{SECRET}@bucket/words", f"s3://bucket/words.txt?secret_key={SECRET}"]
NOT_UTF8 = b"a <t>caf\xe9</t>".decode(errors="surrogateescape")
HUGE = 10**30
FREE_TEXT = ("text", "passage", "where", "document")


def commands(parser=None, names=()):
    """Each command's words, and its arguments that take a value."""
    parser = parser or command_parser()
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from commands(inner, (*names, name))
            return
    yield names, [action for action in parser._actions if action.nargs != 0]


def command_lines(value, is_tried):
    """For every chosen argument of every command, a command line that gives it this value."""
    for names, actions in commands():
        for tried in filter(is_tried, actions):
            line = list(names)
            for action in actions:
                is_needed = action.required or (action.dest == "passage" and tried.dest != "file")
                if action is tried or is_needed:
                    count = action.nargs if isinstance(action.nargs, int) else 1
                    line += [*action.option_strings[:1], *[value if action is tried else "x"] * count]
            yield line


@pytest.fixture
def refused(cli, tmp_path, monkeypatch):
    """The one line with which a command stops, having written nothing."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        status, output, errors = cli(*line)
        assert (status, output, errors.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, []), line
        return errors

    return run


@pytest.mark.parametrize("uri", URIS)
def test_no_command_repeats_credentials(refused, uri):
    lines = [
        *command_lines(uri, lambda action: action.dest not in FREE_TEXT),
        [uri],
        ["top", "--store=x", uri],
    ]
    assert len(lines) > 300
    for line in lines:
        assert "secret" not in refused(line).lower().replace("aws_secret", "").replace("secret_key", ""), line


def test_every_argument_must_be_utf8(refused):
    for line in command_lines(
        NOT_UTF8, lambda action: not action.choices and action.type in (None, str.lower)
    ):
        assert "is not UTF-8" in refused(line), line


@pytest.mark.parametrize("number", [HUGE, -HUGE])
def test_every_number_has_bounds(refused, number):
    def is_number(action):
        return action.type in (int, float) or action.metavar in ("N", "X") or action.dest in ("n", "epochs")

    for line in command_lines(number, is_number):
        if "--seed" not in line or line[0] not in ("run", "extract", "plan"):
            assert "must be" in refused(line), line


CALLS = {
    "word": lambda store, out, value: store.drift(value),
    "profile": lambda store, out, value: store.profile(value),
    "by": lambda store, out, value: store.top(by=value),
    "between": lambda store, out, value: store.top(between=(value, 1950)),
    "since": lambda store, out, value: store.top(since=value),
    "n": lambda store, out, value: store.top(value),
    "turnover": lambda store, out, value: store.turnover(value),
    "period": lambda store, out, value: store.usages("plane", value),
    "where": lambda store, out, value: store.usages("plane", where=[value]),
    "sentence": lambda store, out, value: store.similar(value),
    "hits": lambda store, out, value: store.similar("a <t>plane</t>", value),
    "language": lambda store, out, value: store.similar("a <t>plane</t>", language=value),
    "pages": lambda store, out, value: store.report(out, pages=value),
    "quote": lambda store, out, value: store.report(out, quote_words=value),
    "kinds": lambda store, out, value: store.export(out, [value]),
    "words": lambda store, out, value: store.export(out, words=[value]),
    "snapshot": lambda store, out, value: Store.open(store.snapshot.folder.location, value),
    "store": lambda store, out, value: Store.open(value),
    "setting": lambda store, out, value: xllexeme.run("archive", out, min_count=value),
}


@pytest.mark.parametrize("name", CALLS)
def test_python_calls_refuse_the_same(store, tmp_path, name):
    for value in (NOT_UTF8, "a\0b", b"\xff", HUGE, -HUGE, 10**5000, 2.5):
        with pytest.raises(UserError):
            CALLS[name](store, tmp_path / "out", value)


@pytest.mark.parametrize("uri", URIS)
def test_an_error_stars_out_credentials(uri):
    with pytest.raises(UserError, match=r"\*\*\*") as caught:
        xllexeme.Encoder.load(uri)
    assert SECRET not in str(caught.value)
    with pytest.raises(UserError) as caught:
        similarity.align(uri, uri, method="self-learning")
    assert SECRET not in str(caught.value)


def test_a_model_refuses_text_that_is_not_utf8(one_pass_model):
    with pytest.raises(UserError, match="not UTF-8"):
        xllexeme.Encoder.load(one_pass_model).encode([(NOT_UTF8, 0, 1)])


@pytest.mark.parametrize("uri", URIS)
def test_python_calls_repeat_no_credentials(store, tmp_path, uri):
    calls = [
        lambda: store.report(uri),
        lambda: store.report(tmp_path, wordnet=uri),
        lambda: store.export(uri),
        lambda: store.export(tmp_path, words=uri),
        lambda: Store.open(uri),
        lambda: xllexeme.run(uri, tmp_path),
        *(
            lambda name=name: xllexeme.run("archive", tmp_path, **{name: uri})
            for name in ("words", "exclude", "model", "screen", "spellings", "metadata", "config")
        ),
    ]
    for call in calls:
        with pytest.raises(UserError, match="may hold no credentials") as caught:
            call()
        assert SECRET not in str(caught.value)


@pytest.mark.parametrize("uri", URIS)
def test_a_companion_opens_no_location_with_credentials(uri):
    with pytest.raises(UserError, match="may hold no credentials"):
        similarity.align(uri, uri, method="self-learning")
