"""Bad text, huge numbers and credentials, in every argument of every command."""

import click
import pytest

import xllexeme
from tests.cli.lines import keywords, leaf_commands
from xllexeme import Store, UserError, similarity
from xllexeme.cli.parsing.values import Real, Whole

SECRET = "made/Up+Secret"
# Each is refused before any connection is made.
URIS = [f"s3://MADEUP:{SECRET}@bucket/words", f"s3://bucket/words.txt?secret_key={SECRET}"]
NOT_UTF8 = b"a <t>caf\xe9</t>".decode(errors="surrogateescape")
HUGE = 10**30
FREE_TEXT = ("text", "passage", "where", "document")


def command_lines(value, is_tried):
    """For every chosen argument of every command, yield a command line that gives it this value."""
    for names, command in leaf_commands():
        parameters = [parameter for parameter in command.params if not getattr(parameter, "is_flag", False)]
        for tried in filter(is_tried, parameters):
            line = list(names)
            for parameter in parameters:
                is_needed = parameter.required or (parameter.name == "passage" and tried.name != "file")
                if parameter is tried or is_needed:
                    if isinstance(parameter, click.Option):
                        line.append(parameter.opts[0])
                    line += [value if parameter is tried else "x"] * max(parameter.nargs, 1)
            yield line


@pytest.fixture
def refused(cli, tmp_path, monkeypatch):
    """Run a command line, and return the one line with which it stops, having written nothing."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        status, output, errors = cli(*line)
        assert (status, output, errors.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, []), line
        return errors

    return run


@pytest.mark.parametrize("uri", URIS)
def test_no_command_repeats_credentials(refused, uri):
    lines = [
        *command_lines(uri, lambda parameter: parameter.name not in FREE_TEXT),
        [uri],
        ["top", "--store=x", uri],
    ]
    assert len(lines) > 300
    for line in lines:
        assert "secret" not in refused(line).lower().replace("aws_secret", "").replace("secret_key", ""), line


def test_every_argument_must_be_utf8(refused):
    for line in command_lines(NOT_UTF8, lambda parameter: True):
        assert "is not UTF-8" in refused(line), line


@pytest.mark.parametrize("number", [HUGE, -HUGE])
def test_every_number_has_bounds(refused, number):
    def is_number(parameter):
        is_count = parameter.metavar in ("N", "X") or parameter.name in ("n", "epochs")
        return is_count or isinstance(parameter.type, Whole | Real)

    for line in command_lines(number, is_number):
        if "--seed" not in line or line[0] not in ("run", "inspect", "extract", "plan"):
            assert "must be" in refused(line), line


def test_only_a_run_takes_a_seed_of_over_32_bits(refused):
    for line in command_lines(1 << 32, lambda parameter: parameter.name == "seed"):
        if line[0] in ("run", "inspect", "extract", "plan"):
            assert keywords([str(word) for word in line])["seed"] == str(1 << 32)
        else:
            assert "--seed must be at most 4,294,967,295" in refused(line), line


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
    "sense": lambda store, out, value: store.usages("plane", sense=value),
    "pos": lambda store, out, value: store.usages("plane", pos=value),
    "emerging": lambda store, out, value: store.emerging(value),
    "attest": lambda store, out, value: store.attest("plane", value),
    "candidates": lambda store, out, value: store.attest("plane", n=value),
    "certainty": lambda store, out, value: store.attest("plane", certainty=value),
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
