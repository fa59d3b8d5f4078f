"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from xllexeme.common.credentials import without_credentials


class UserError(ValueError):
    """Bad input or a missing prerequisite. Its message is one line that names the cause and the remedy."""

    def __init__(self, *parts: str) -> None:
        super().__init__(*map(without_credentials, parts))


def did_you_mean(given: str, known: Iterable[str]) -> str:
    """A clause that suggests the known names nearest to `given`, or nothing if none is near."""
    near = get_close_matches(given, list(known), n=3)
    return f" (did you mean {', '.join(near)}?)" if near else ""


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote in a message."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


@contextmanager
def needs_extra(command: str) -> Iterator[None]:
    """Around imports of libraries that the base install leaves out."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UserError(
            f"{command} needs {error.name}: run pip install '.[all]' in xllexeme's folder"
        ) from error
