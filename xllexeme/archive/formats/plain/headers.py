"""What a text file says of itself at its top: front matter, lines such as `Date: 1850`, or a dateline."""

import re

from xllexeme.archive.formats.plain.parts import HEAD_LENGTH, Part
from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import DATE, ID, Fields
from xllexeme.archive.options import ReadOptions

_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*+\n((?:.*\n){1,200}?)(?:\1|\.\.\.)[ \t]*+(?:\n|\Z)")
_SETTING = re.compile(r"""^["']?(\w[\w .-]{0,40}?)["']?[ \t]*+[:=](.*)""", re.M)
_NESTED = ("", " ", "\t", "#", "-", "[", "]")
_NAME = r"([^\W\d_][\w .-]{0,30}?)"
# `Date: 1850`, `# date = 1850`, `<date=1850>` and `<date>1850</date>`.
_FIELD = re.compile(
    rf"\s*+(?:<{_NAME}>([^<>\n]*+)</\1>[ \t]*+$|<{_NAME} ?[:=]([^<>\n]*+)>[ \t]*+$"
    rf"|(?:[#%@]+ ?|\*\*)?{_NAME}[ \t]*+(?::(?!//)|=)(?:\*\*)?(.*(?:\n[ \t]++[^\s:][^:\n]*+$){{0,5}}))",
    re.M,
)
_USUAL = frozenset(
    (
        *DATE,
        *ID,
        *("title", "author", "source", "url", "genre", "language", "publisher", "publication", "headline"),
        *("from", "to", "cc", "subject", "newsgroups", "messageid", "organization", "contenttype", "lines"),
        *("speaker", "place", "location", "category", "keywords", "titel", "autor", "titre", "auteur"),
    )
)
_LIKE_A_DATE = re.compile(r"(?<![a-z])(?:dated?|written|delivered|sent|posted)(?![a-z])")
_OPENS_TEXT = ("text", "body", "content", "fulltext", "transcript")
_RULE = re.compile(r"\n[ \t]*+(?:[-=_*~#]{3,}+[ \t]*+(?=\n)|\f)")
_RULE_HERE = re.compile(r"\s*+[-=_*~#]{3,}+[ \t]*+$", re.M)
_MAILBOX = re.compile(r"^From \S+ +\w{3} \w{3} +\d\d? \d\d:\d\d.*\d{4}$", re.M)
_MONTH = r"[^\W\d_]{3,10}\.?"
FULL_DATE = (
    rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th|d)?,? \d{{4}}|\d{{4}}-\d\d-\d\d"
    rf"|\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?{_MONTH},? (?:de )?\d{{4}})(?!\d)"
)
# A date alone on its line, or after a place or a weekday.
_DATELINE = re.compile(
    rf"^[ \t]*+(?:[A-Z][^\s,]*+(?: [^\s,]++){{0,2}}, ){{0,2}}(?:den |le )?({FULL_DATE})\.?[ \t]*+$", re.M
)
_FIRST_LINES = re.compile(r"(?:\s*+[^\n]{1,80}+(?:\n|\Z)){1,3}")


def headed_parts(text: str, options: ReadOptions) -> list[Part]:
    """Return the text without its header: in several parts if dated headers follow rules, as in a mailbox."""
    separator = _MAILBOX if _MAILBOX.match(text) else _RULE
    first = _headed(text, options)
    if separator is _RULE and not _has_date(first.fields, options):
        return [first]
    starts = []
    for rule in separator.finditer(text):
        is_within_first = separator is _RULE and rule.start() < len(text) - len(first.text)
        following = text[rule.end() : rule.end() + HEAD_LENGTH]
        if not is_within_first and _has_date(_labelled_lines(following, options).fields, options):
            starts.append(rule.span())
    if not starts:
        return [first]
    bounds = [0, *(offset for span in starts for offset in span), len(text)]
    chunks = [text[start:stop] for start, stop in zip(bounds[::2], bounds[1::2], strict=True)]
    return [_headed(chunk, options) for chunk in chunks if chunk.strip()]


def dateline(text: str) -> str:
    """Return the date that heads a text, as it does a letter. A diary has many, and none is the whole's."""
    top = _FIRST_LINES.match(text)
    found = _DATELINE.search(text, 0, top.end()) if top else None
    if not found or _DATELINE.search(text, found.end()):
        return ""
    date = parse_date(found[1])
    # Without a month that is known, it may be "Chapter 7, 1850".
    return found[1] if date and date.label.count("-") == 2 else ""


def _headed(text: str, options: ReadOptions) -> Part:
    part = _front_matter(text) or _labelled_lines(text, options)
    part.written = text
    return part


def _front_matter(text: str) -> Part | None:
    found = _FRONT_MATTER.match(text, 0, 4 * HEAD_LENGTH)
    if not found:
        return None
    lines = found[2].split("\n")
    if not all(line[:1] in _NESTED or _SETTING.match(line) for line in lines):
        return None
    fields = {name.lower(): _unquoted(value) for name, value in _SETTING.findall(found[2])}
    # Prose between two rules may have a colon too.
    if not any(plain(name) in _USUAL or name in ("layout", "tags") for name in fields):
        return None
    return Part(text[found.end() :], {name: value for name, value in fields.items() if value})


def _labelled_lines(text: str, options: ReadOptions) -> Part:
    """Take off the first lines if they are fields, among them a date or two of the usual names."""
    fields: Fields = {}
    usual = 0
    rule = _RULE_HERE.match(text)
    position = rule.end() if rule else 0
    while found := _FIELD.match(text, position, 4 * HEAD_LENGTH):
        name, value = (group for group in found.groups() if group is not None)
        name = name.strip().lower()
        value = _unquoted(value)
        is_usual = plain(name) in _USUAL or _is_date_name(name, options)
        if fields and plain(name) in _OPENS_TEXT:
            position = found.start(found.lastindex or 0)
            break
        follows_gap = bool(fields) and found[0].startswith("\n\n")
        is_speech = value.endswith((".", "?", "!")) and " " in value and "-" not in name
        if not is_usual and (follows_gap or is_speech):
            break
        if name in fields and (is_usual or follows_gap):
            break
        if value:
            fields[name] = value
        usual += is_usual
        position = found.end()
    if usual < 2 and not _has_date(fields, options):
        return Part(text)
    rule = _RULE_HERE.match(text, position)
    body = text[rule.end() if rule else position :]
    return Part(body, fields) if body.strip() else Part(text)


def _has_date(fields: Fields, options: ReadOptions) -> bool:
    return any(_is_date_name(name, options) and parse_date(value) for name, value in fields.items())


def _is_date_name(name: str, options: ReadOptions) -> bool:
    is_chosen = plain(name) == plain(options.date_field or "date")
    return is_chosen or plain(name) in DATE or _LIKE_A_DATE.search(name) is not None


def _unquoted(value: str) -> str:
    return " ".join(value.split()).strip("\"'")
