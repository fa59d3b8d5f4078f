"""Credentials in URIs, which must reach no message, file name or store."""

import re

# pathlib leaves only one of the two slashes.
_SCHEME = r"(?<![\w/+.-])(?!file:)[a-z][a-z0-9+.-]+:/"
_USER_OR_OPTIONS = re.compile(rf"{_SCHEME}.*[@?]", re.IGNORECASE | re.DOTALL)
_USER = re.compile(r"((?<!file):/+)[^\s/]\S*@", re.IGNORECASE)
_SECRET_OPTION = re.compile(
    r"([?&][\w-]*(?:key|secret|token|sig|credential|pass)[\w-]*=)[^\s&'\"]*", re.IGNORECASE
)


def holds_credentials(text: str) -> bool:
    """Say whether the text has a URI with a user or with options, either of which can hold a secret."""
    return _USER_OR_OPTIONS.search(text) is not None


def has_secret_option(text: str) -> bool:
    """Say whether the text has a URI option that is named like a key or a password."""
    return _SECRET_OPTION.search(text) is not None


def without_credentials(message: str) -> str:
    """Return the message with the secrets of its URIs starred out."""
    return _SECRET_OPTION.sub(r"\1***", _USER.sub(r"\1***@", message))
