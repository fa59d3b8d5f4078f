"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from xllexeme.common.credentials import without_credentials


class UserError(ValueError):
    """The error for bad input or a missing prerequisite. Its one line names the cause and the remedy."""

    def __init__(self, *parts: str) -> None:
        super().__init__(*map(without_credentials, parts))


def did_you_mean(given: str, known: Iterable[str]) -> str:
    """Return a clause that suggests the known names nearest to `given`, or nothing if none is near."""
    near = get_close_matches(given, list(known), n=3)
    return f" (did you mean {', '.join(near)}?)" if near else ""


def first_line(error: BaseException) -> str:
    """Return as much of a library's error as can be quoted in a message."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


@contextmanager
def needs_extra(command: str) -> Iterator[None]:
    """Turn the failed import of a library that the base install leaves out into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(
            f"{command} needs {error.name}: run pip install '.[all]' in xllexeme's folder"
        ) from error
