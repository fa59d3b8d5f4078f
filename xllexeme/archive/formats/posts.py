"""What sites and their programs do to a post: cut it short, mark it up, or leave a notice in its place."""

import re

from xllexeme.archive.formats.inline_markup import without_markup
from xllexeme.archive.metadata.fields import Fields

# No part may hold "[", which keeps the search linear.
_LINK = re.compile(
    r"(?P<image>!)?\[(?P<label>[^\[\]\n]*+)\]"
    r"\((?:https?://|www\.|mailto:|/|#)(?:[^\s()\[]|\([^\s()\[]*+\))*+(?: \"[^\"\[]*+\")?\)"
)
_NOTICE = re.compile(r"\s*\[ ?(?:deleted|removed)(?: by [\w ]{1,30})?\]\s*", re.IGNORECASE)
_CUT_END = re.compile(r"(?:…|\.\.\.)(?: https?://\S+| (?P<counted>\[\+\d+ chars\]))?$")
_RETWEET = re.compile(r"RT @\w+: ")
_END_LENGTH = 60
_SHORTEST_START = 10


def is_deleted(text: str) -> bool:
    """Return whether a text is only the notice that a site leaves of a deleted post."""
    return bool(_NOTICE.fullmatch(text))


def as_written(text: str) -> str:
    """Return a field's text without tags, entities and the addresses of Markdown links."""
    text = without_markup(text)
    # One character is found far faster than two, and two than the pattern.
    if "]" not in text or "](" not in text:
        return text
    return _LINK.sub(lambda link: "" if link["image"] else link["label"], text)


def uncut(text: str, fields: Fields) -> str:
    """Return a text that was cut short as another field has it whole, or else without its broken end."""
    end = text[-_END_LENGTH:]
    cut = _CUT_END.search(end) if "…" in end or "..." in end else None
    if cut is None:
        return text
    start = text[: len(text) - len(cut[0])]
    retweet = _RETWEET.match(start)
    own_words = start[retweet.end() :] if retweet else start
    if len(own_words) >= _SHORTEST_START:
        longest = max(
            (value for value in fields.values() if value.startswith(own_words)), key=len, default=""
        )
        if len(longest) > len(own_words) and not _CUT_END.fullmatch(longest[len(own_words) :]):
            return longest
    # Authors end with dots too, so it takes the site's word that the last word is a scrap.
    is_cut_retweet = retweet and cut[0] == "…"
    if is_cut_retweet or cut["counted"] or fields.get("truncated", "").lower() == "true":
        return start.rpartition(" ")[0] or start
    return text
