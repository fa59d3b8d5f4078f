"""The help and the manual agree with the commands."""

import re
import shlex
import subprocess
import sys
from contextlib import suppress

import click
import pytest

import xllexeme
from tests.cli.lines import all_commands, keywords, leaf_commands
from tests.corpus import ROOT
from xllexeme import UserError
from xllexeme.cli import manual
from xllexeme.cli.commands import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHELL_OPERATORS = ("|", "||", "&&", ";", ">", ">>", "<", "&")


def parse(words):
    with suppress(click.exceptions.Exit):
        keywords(words)


def calls_in(shell_line):
    """Yield the words after `xllexeme` in each command of a line for the shell."""
    lexer = shlex.shlex(shell_line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    call = None
    for word in [*lexer, ";"]:
        if word in SHELL_OPERATORS:
            if call:
                yield call
            call = None
        elif call is not None:
            call.append(word)
        elif word == "xllexeme":
            call = []


def calls_in_blocks(page):
    """Return the calls in a page's fenced and indented blocks for the shell."""
    page = page.replace("\\\n", " ")
    lines = [line for line in FENCED.sub("", page).splitlines() if line.startswith("    ")]
    for language, block in FENCED.findall(page):
        if language in ("", "sh", "bash", "shell", "console", "cron"):
            lines += block.splitlines()
    lines = [line for line in lines if re.search(r"(^|[$*|&])\s*xllexeme [a-z-]", line)]
    return [call for line in lines for call in calls_in(line)]


@pytest.mark.parametrize("names", [names for names, _ in all_commands()], ids=" ".join)
def test_every_page_of_help_names_all_flags_and_has_examples_that_parse(names, cli):
    command = dict(all_commands())[names]
    status, page, said = cli(*names, "-h")
    assert (status, said) == (0, "")
    assert page == cli(*names, "--help")[1]
    for parameter in command.params:
        assert (parameter.opts[0] if isinstance(parameter, click.Option) else parameter.metavar) in page
    assert command.examples
    for example in command.examples:
        assert example in page
        assert example.startswith(" ".join(["xllexeme", *names]))
        parse(shlex.split(example)[1:])


def test_commands_are_listed_by_purpose_and_settings_by_step(cli):
    overview = cli("--help")[1]
    assert all(f"\n{purpose}:\n  {commands[0].name} " in overview for purpose, commands in COMMANDS.items())
    sections = [" ".join(section.split()) for section in cli("run", "--help")[1].split("\n\n")]
    (sampling,) = [section for section in sections if section.startswith("Settings for sampling:")]
    assert "(from 1 to 5,000; default: 200)" in sampling
    (finding,) = [section for section in sections if section.startswith("Settings for finding words:")]
    assert "--match lemma|form|lemma-pos" in finding


def test_help_is_given_whatever_else_is_wrong(cli):
    assert cli("top", "--smaple", "-n", "many", "--help") == cli("top", "--help")


def test_the_version_is_printed_alone(cli):
    assert cli("--version") == (0, f"{xllexeme.__version__}\n", "")


def test_the_commands_are_listed_without_any_heavy_library():
    heavy = {"numpy", "pyarrow", "torch", "pyspark", "scipy"}
    script = f"import sys, xllexeme.cli.main; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_table_of_settings_is_current():
    page = manual.PAGE.read_text("utf-8")
    assert page == manual.with_current_table(page), "run: python -m xllexeme.cli.manual"


def test_every_command_line_in_the_manual_parses():
    calls = [call for page in PAGES for call in calls_in_blocks(page.read_text("utf-8"))]
    assert len(calls) > 30
    assert ["vacuum", "--store", "/data/store"] in calls
    for call in calls:
        parse(call)


def test_every_command_that_the_prose_mentions_exists_with_its_flags():
    prose = "\n".join(FENCED.sub("", page.read_text("utf-8")) for page in PAGES)
    mentions = re.findall(r"`xllexeme ([a-z-][^`]*)`", prose)
    assert len(mentions) > 10
    for mention in mentions:
        try:
            parse(shlex.split(mention))
        except UserError as error:
            # A sentence may leave out what every call needs.
            assert " is required " in str(error), mention


def test_the_manual_has_every_command():
    manual_text = "\n".join(page.read_text("utf-8") for page in PAGES)
    for names, _ in leaf_commands():
        assert re.search(rf"(`|xllexeme |{names[0]} ){names[-1]}\b", manual_text), names
