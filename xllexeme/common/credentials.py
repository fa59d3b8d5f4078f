"""Credentials in URIs, which must reach no message, file name or store."""

import re

# pathlib leaves only one of the two slashes.
_SCHEME = r"(?<![\w/+.-])(?!file:)[a-z][a-z0-9+.-]+:/"
_USER_OR_OPTIONS = re.compile(rf"{_SCHEME}.*[@?]", re.IGNORECASE | re.DOTALL)
# Azure writes a container's name where other URIs have a user. It is too short and plain to be a key.
_CONTAINER = re.compile(r"\b(abfss?://[a-z0-9$][a-z0-9-]{2,62})@(?=[a-z0-9]+\.(?:dfs|blob)\.[a-z])")
_USER = re.compile(r"((?<!file):/+)[^\s/]\S*@", re.IGNORECASE)
# It stands for a container's @ while users are looked for.
_SHIELD = "\N{OBJECT REPLACEMENT CHARACTER}at\N{OBJECT REPLACEMENT CHARACTER}"
_SECRET_OPTION = re.compile(
    r"([?&][\w-]*(?:key|secret|token|sig|credential|pass)[\w-]*=)[^\s&'\"]*", re.IGNORECASE
)


def holds_credentials(text: str) -> bool:
    """Say whether the text has a URI with a user or with options, either of which can hold a secret."""
    return _USER_OR_OPTIONS.search(_shielded(text)) is not None


def has_secret_option(text: str) -> bool:
    """Say whether the text has a URI option that is named like a key or a password."""
    return _SECRET_OPTION.search(text) is not None


def without_credentials(message: str) -> str:
    """Return the message with the secrets of its URIs starred out."""
    without_users = _USER.sub(r"\1***@", _shielded(message))
    return _SECRET_OPTION.sub(r"\1***", without_users).replace(_SHIELD, "@")


def _shielded(text: str) -> str:
    return _CONTAINER.sub(rf"\1{_SHIELD}", text)
