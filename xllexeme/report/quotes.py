"""Usages cut to the length that an archive's copyright allows."""

from typing import Any

import regex

from xllexeme.report.publishing import public_document

# Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
_SPACELESS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_SPACELESS}]|[^\s{_SPACELESS}]*[^\W{_SPACELESS}][^\s{_SPACELESS}]*")


def quoted(usage: dict[str, Any] | None, words: int) -> dict[str, Any] | None:
    """Return a usage's source, and unless `words` is 0 the text before, of and after its target."""
    if usage is None:
        return None
    source: dict[str, Any] = {name: usage[name] for name in ("date", "point") if name in usage}
    if "document" in usage:
        source["document"] = public_document(usage)
    if not words:
        return source
    text = usage["text"]
    start, end = usage["start"], usage["end"]
    quote = [_last_words(text[:start], words), text[start:end], _first_words(text[end:], words)]
    return source | {"quote": quote}


def _last_words(text: str, count: int) -> str:
    words = list(_WORD.finditer(text))
    if len(words) <= count:
        return text
    return "… " + text[words[-count].start() :]


def _first_words(text: str, count: int) -> str:
    words = list(_WORD.finditer(text))
    if len(words) <= count:
        return text
    return text[: words[count - 1].end()] + " …"
