"""Usages cut to the length that an archive's copyright allows."""

from typing import Any

import regex

from xllexeme.report.publishing import public_document

# Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
_SPACELESS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_SPACELESS}]|[^\s{_SPACELESS}]*[^\W{_SPACELESS}][^\s{_SPACELESS}]*")


def quoted(usage: dict[str, Any] | None, words: int) -> dict[str, Any] | None:
    """The source, and unless `words` is 0 the text before, of and after the word."""
    if usage is None:
        return None
    source: dict[str, Any] = {name: usage[name] for name in ("date", "point") if name in usage}
    if "document" in usage:
        source["document"] = public_document(usage)
    if not words:
        return source
    text, start, end = usage["text"], usage["start"], usage["end"]
    left, right = text[:start], text[end:]
    if len(before := list(_WORD.finditer(left))) > words:
        left = "… " + left[before[-words].start() :]
    if len(after := list(_WORD.finditer(right))) > words:
        right = right[: after[words - 1].end()] + " …"
    return source | {"quote": [left, text[start:end], right]}
