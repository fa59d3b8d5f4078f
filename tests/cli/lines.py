"""These helpers look at commands and command lines without running them."""

import click

from xllexeme.cli.commands import program


def all_commands(command=program, names=()):
    """Yield every group and command, with the words that name it."""
    yield names, command
    if isinstance(command, click.Group):
        for name, inner in command.commands.items():
            yield from all_commands(inner, (*names, name))


def leaf_commands():
    """Return the commands that do something, with the words that name them."""
    return [(names, command) for names, command in all_commands() if not isinstance(command, click.Group)]


def keywords(words):
    """Return the keywords with which a command line would call its command's function."""
    command = program
    context = command.make_context("xllexeme", list(words))
    while isinstance(command, click.Group):
        name, *words = words
        command = command.commands[name]
        context = command.make_context(name, list(words), parent=context)
    return context.params
