"""Factiva's exports, in which an article ends in its number, and its fields have two-letter codes or none."""

import re

from xllexeme.archive.formats.plain.headers import FULL_DATE
from xllexeme.archive.formats.plain.parts import Part

_NUMBER = re.compile(r"^[ \t]*+(?:AN\s++)?Do[ck]umento? ([A-Za-z\d]{4,10}\d{8}[a-z\d]{5,12})[ \t]*+$", re.M)
_WORD_COUNT = re.compile(r"^[ \t]*+(?:WC\s++)?\d[\d,.]*+ (?:words|Wörter|mots|palabras|parole)[ \t]*+$", re.M)
_CODE = re.compile(
    r"^[ \t]*+(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|CLM)"
    r"(?:[ \t]++|$)",
    re.M,
)
_FIRST_FIELD = re.compile(r"\n[ \t]*+(?:PD\s|\d[\d,.]*+ (?:words|Wörter|mots|palabras|parole))")
_KEPT = {"HD": "title", "BY": "author", "PD": "date", "SN": "publication", "SE": "section", "LA": "language"}
_DATE = re.compile(FULL_DATE)
_COPYRIGHT = re.compile(r"copyright|©|\(c\)|all rights reserved", re.I)
_TIME = re.compile(r"\d\d?:\d\d")
# The time, source, its code, edition, page, volume, language and copyright.
_MOST_FIELD_LINES = 9


def articles(text: str, head: str) -> list[Part]:
    """Return the articles of an export, or none if the text is not one."""
    if not (_FIRST_FIELD.search(head) and _NUMBER.search(text)):
        return []
    *pieces, rest = _NUMBER.split(text)
    chunks = list(zip(pieces[::2], pieces[1::2], strict=True))
    # What follows the last number is a summary of the search, unless the file was cut short.
    if _WORD_COUNT.search(rest):
        chunks.append((rest, ""))
    parts = []
    for written, number in chunks:
        part = _coded(written) or _uncoded(written)
        parts.append(Part(part.text, part.fields, number, written, use_path=False))
    return parts


def _coded(written: str) -> Part | None:
    values: dict[str, list[str]] = {}
    _, *pieces = _CODE.split(written)
    code = ""
    for label, value in zip(pieces[::2], pieces[1::2], strict=True):
        # A paragraph may begin with "IN" or "BY", but a field's value is set off, or is a code and a colon.
        is_field = label in ("TD", "ART", "CT", "RF", "PUB", "IPD", "IPC") or " : " in value[:40]
        if code in ("LP", "TD") and not is_field:
            values[code].append(f"{label} {value}")
        else:
            code = label
            values.setdefault(code, []).append(value)
    if "PD" not in values:
        return None
    joined = {code: "".join(value).strip() for code, value in values.items()}
    fields = {name: joined[code] for code, name in _KEPT.items() if joined.get(code)}
    return Part("\n\n".join(filter(None, map(joined.get, ("HD", "LP", "TD")))), fields)


def _uncoded(written: str) -> Part:
    count = _WORD_COUNT.search(written)
    if count is None:
        return Part(written)
    above = [line.strip() for line in written[: count.start()].split("\n") if line.strip()]
    fields = {}
    if len(above) > 1 and _is_byline(above[-1], above[-2]):
        fields["author"] = above.pop()
    if above:
        fields["title"] = above[-1]
    lines = written[count.end() :].strip().split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()][: _MOST_FIELD_LINES + 1]
    opening = [lines[number].strip() for number in filled]
    if opening and (date := _DATE.search(opening[0])):
        fields["date"] = date[0]
    if source := next((line for line in opening[1:3] if not _TIME.match(line)), ""):
        fields["publication"] = source
    body = "\n".join(lines[filled[_last_field(opening)] + 1 :]) if opening else ""
    return Part(f"{fields.get('title', '')}\n\n{body.strip()}", fields)


def _is_byline(line: str, above: str) -> bool:
    """Return whether the line above the count of words is an author's name, with the headline above it."""
    is_name = line.istitle() and len(line.split()) <= 3 and len(above.split()) > len(line.split())
    return line.lower().startswith(("by ", "von ", "par ")) or is_name


def _last_field(opening: list[str]) -> int:
    """Return the line of the copyright or else the last of the short lines, which are no sentences."""
    for number, line in enumerate(opening):
        if _COPYRIGHT.search(line[:80]):
            return number
        if number and len(line.split()) > 6:
            return number - 1
    return max(number for number, line in enumerate(opening) if not (number and line.endswith(".")))
