"""Checks that all arguments of one kind need, on the command line and in Python alike."""

import os
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from xllexeme.common.credentials import holds_credentials
from xllexeme.common.errors import UserError

# No count is larger, and as megabytes it still fits 64 bits.
LARGEST = 10**12


def check_text(name: str, value: Any) -> None:
    """Refuse what is not text. A byte that is not UTF-8 reaches Python as a lone surrogate."""
    if not isinstance(value, str):
        raise UserError(f"{name} must be text, not {type(value).__name__}")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise UserError(f"{name} is not UTF-8 text: see its character {error.start + 1}") from None


def one_or_several(given: Any) -> list[Any]:
    """Return a list of the values, or of the one value. A text counts as one."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(given)
    return [given]


def checked_texts(name: str, given: Any) -> list[str]:
    """Return one text or several as a list, and refuse anything else."""
    texts = one_or_several(given)
    for text in texts:
        check_text(name, text)
    return texts


def check_whole(name: str, value: Any, least: int = -LARGEST, most: int = LARGEST) -> None:
    """Refuse what is not a whole number within these bounds."""
    if not isinstance(value, Integral):
        raise UserError(f"{name} must be a whole number, not {type(value).__name__}")
    number = int(value)
    if number < least:
        # Python refuses to print a number of thousands of digits.
        given = f", not {number}" if number >= -LARGEST else ""
        raise UserError(f"{name} must be at least {least:,}{given}")
    if number > most:
        raise UserError(f"{name} must be at most {most:,}")


def checked_location(name: str, value: Any) -> str:
    """Return a path or a URI as text, once it is safe to open, store and print."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    check_text(name, text)
    check_no_credentials(text)
    if "\0" in text:
        raise UserError(f"{name} holds a NUL character")
    return text


def check_no_credentials(value: str | os.PathLike[str]) -> None:
    """Refuse a URI that holds credentials or options, without repeating it."""
    if holds_credentials(os.fspath(value)):
        raise UserError(
            "a URI may hold no credentials or options: "
            "set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL instead"
        )
