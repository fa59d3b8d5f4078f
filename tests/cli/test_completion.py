"""Shells complete commands, flags, choices and paths."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.corpus import ROOT


@pytest.fixture
def complete(cli, monkeypatch):
    """Ask as bash does how a line may go on, and return the answers."""

    def ask(line):
        monkeypatch.setenv("_XLLEXEME_COMPLETE", "bash_complete")
        monkeypatch.setenv("COMP_WORDS", f"xllexeme {line}")
        monkeypatch.setenv("COMP_CWORD", str(line.count(" ") + 1))
        status, output, said = cli()
        assert (status, said) == (0, "")
        return output.split()

    return ask


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("t", ["top", "train", "turnover"]),
        ("date p", ["predict"]),
        ("top --b", ["--between", "--by"]),
        ("run archive --min-c", ["--min-count"]),
        ("train --no-d", ["--no-dropout"]),
        ("top --by A", ["apd", "amd"]),
        ("top --between ", ["any"]),
        ("top -n many --format ", ["table", "json", "csv"]),
        ("run --match l", ["lemma", "lemma-pos"]),
        ("senses tag --device c", ["cpu", "cuda"]),
        ("export matrices v", ["vectors"]),
        ("drift pla", []),
    ],
)
def test_words_are_completed(line, words, complete):
    assert complete(line) == [f"plain,{word}" for word in words]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("top --store st", "dir,st"),
        ("run ar", "file,ar"),
        ("run archive --spellings o", "file,o"),
        ("train --data-folder d", "dir,d"),
    ],
)
def test_paths_are_left_to_the_shell(line, answer, complete):
    assert complete(line) == [answer]


# After the manual's line, each script completes `xllexeme top --format j`. Outside an editor, zsh's
# `compadd` does not work, so a function of that name prints what it is given.
SCRIPTS = {
    "bash": "{line}; COMP_WORDS=(xllexeme top --format j); COMP_CWORD=3; _xllexeme_completion xllexeme; "
    'echo "${{COMPREPLY[@]}}"',
    "zsh": "autoload compinit; compinit -uD; {line}; compadd() {{ print ${{(P)@[-1]}} }}; "
    "words=(xllexeme top --format j); CURRENT=4; $_comps[xllexeme]",
    "fish": "{line}; complete --do-complete 'xllexeme top --format j'",
}


@pytest.mark.parametrize("shell", SCRIPTS)
def test_the_line_in_the_manual_sets_up_its_shell(shell, tmp_path):
    program = shutil.which(shell)
    if program is None:
        pytest.skip(f"{shell} is not installed")
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    (row,) = [row for row in manual.splitlines() if row.startswith(f"| {shell} ")]
    line = row.split("`")[-2].replace(r"\|", "|")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [program, "-c", SCRIPTS[shell].format(line=line)],
        env=os.environ | {"HOME": str(tmp_path), "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "json\n", done.stderr
