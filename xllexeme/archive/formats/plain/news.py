"""The exports of news databases, such as Nexis, Factiva and ProQuest: articles among their fields."""

import re
from itertools import takewhile

from xllexeme.archive.formats.plain.headers import FULL_DATE
from xllexeme.archive.formats.plain.parts import Part
from xllexeme.archive.metadata.fields import Fields

_COUNT = re.compile(
    r"^[ \t]*+(?:(?:FOCUS - )?\d+ (?:of|van|de|von) \d+ DO[CK]UMENT\w{0,2}"
    r"|Do[ck]ument \d+ (?:of|von|de|sur) \d+)[ \t]*+$",
    re.M,
)
_END = re.compile(r"^[ \t]*+(?:End of Document|Ende des Dokuments|Fin du document)[ \t]*+$", re.M)
_RULE = re.compile(r"^_{40,}+[ \t]*+$", re.M)
_OF_PROQUEST = re.compile(r"\n(?:Full text|Volltext|Publication title):")
_BODY = re.compile(r"^[ \t]*+(?:Body[ \t]*+$|BODY:|Full [Tt]ext:|Volltext:|Texte intégral ?:)", re.M)
_LABEL = re.compile(r"[ \t]*+([A-ZÄÖÜ][\w /&-]{1,35}?) ?:(?: |$)(.*)")
# The labels that are kept as fields, and the name of each.
_KEPT = {
    **dict.fromkeys(("headline", "title", "titel", "überschrift"), "title"),
    **dict.fromkeys(("byline", "author", "autor", "auteur"), "author"),
    **dict.fromkeys(("section", "rubrik", "rubrique"), "section"),
    **dict.fromkeys(("language", "language of publication", "sprache", "langue"), "language"),
    **dict.fromkeys(("publication date", "date", "publikationsdatum", "date de publication"), "date"),
    **dict.fromkeys(("publication year", "erscheinungsjahr"), "year"),
    **dict.fromkeys(("publication title", "publication", "titel der publikation"), "publication"),
    **dict.fromkeys(("publication-type", "document-type", "document type", "type"), "type"),
    **dict.fromkeys(("proquest document id", "proquest-dokument-id"), "id"),
}
# These follow an article, and never stand in one.
_CLOSING = ("load-date", "publication-type", "publication title", "titel der publikation", "date-chargement")
_LABELS = {
    *_KEPT,
    *_CLOSING,
    *(
        "length",
        "länge",
        "longueur",
        "dateline",
        "highlight",
        "source",
        "edition",
        "graphic",
        "grafik",
        "url",
    ),
    *("subject", "company", "organization", "person", "people", "geographic", "location", "industry", "city"),
    *("country", "state", "ticker", "journal-code", "correction", "correction-date", "update", "credit"),
    *("company / organization", "identifier / keyword", "business indexing term", "abstract", "links"),
    *("publication info", "illustration", "thema"),
}
_COPYRIGHT = re.compile(r"\s*+(?:Copyright\b|©|\(c\) |All Rights Reserved)", re.I)
_HEADINGS = ("Classification", "Graphic")
_DATE_LINES = [
    re.compile(rf"\s*+(?:[^\W\d]+,? )?({FULL_DATE})"),
    re.compile(r"\s*+([^\W\d]+(?:[/-][^\W\d]+)?,? \d{4})(?:,|\s*+$)"),
]
_GAP = re.compile(r"\n(?:[ \t\xa0]*+\n)++")
_ENDING = 100
# These begin with a rare letter, which makes them quick to look for.
_OPENS_BODY = re.compile(r"B(?<=\nB)ody")
_DOCUMENT = re.compile(r"D(?:O[CK]UMENT|o[ck]ument )")
# The source, the date, the edition and the headline.
_MOST_OPENING_PARAGRAPHS = 6


def articles(text: str, head: str) -> list[Part]:
    """Return the articles of an export, or none if the text is not one."""
    if "_" in head and _RULE.search(head) and _OF_PROQUEST.search(text):
        chunks = [
            chunk
            for chunk in _RULE.split(text)
            if "publication title:" in chunk.lower() or _BODY.search(chunk)
        ]
    elif _ends_articles(text, head) and _BODY.search(text):
        chunks = [chunk for chunk in _END.split(text) if chunk.strip()]
    elif _DOCUMENT.search(head) and _COUNT.search(head):
        chunks = _COUNT.split(text)[1:]
    else:
        return []
    parts = [_article(chunk) for chunk in chunks]
    # A report may count its documents too, but has no such fields.
    has_labels = any(_label(line) in (*_CLOSING, "length", "länge", "byline") for line in text.split("\n"))
    return parts if has_labels else []


def _ends_articles(text: str, head: str) -> bool:
    is_likely = _OPENS_BODY.search(head) or "ument" in text[-_ENDING:]
    return bool(is_likely and _END.search(text))


def _article(written: str) -> Part:
    if marker := _BODY.search(written):
        opening = written[: marker.start()].split("\n")
        paragraphs = _GAP.split(written[marker.end() :].strip())
    else:
        paragraphs = _GAP.split(written.strip("\n"))
        start = _body_start(paragraphs)
        opening = "\n".join(paragraphs[:start]).split("\n")
        paragraphs = paragraphs[start:]
    stop = _body_stop(paragraphs)
    fields = _fields([*opening, *"\n".join(paragraphs[stop:]).split("\n")])
    fields = _unlabelled_fields(opening, headline_first=marker is not None and ":" not in marker[0]) | fields
    body = "\n\n".join(paragraphs[:stop]).strip()
    if body.lower().rstrip(".") in ("", "not available") or ("id" in fields and not marker):
        body = ""
    text = f"{fields['title']}\n\n{body}" if body and "title" in fields else body
    return Part(text, fields, fields.pop("id", ""), written, use_path=False)


def _body_start(paragraphs: list[str]) -> int:
    """Return the first paragraph after the opening fields or, where there are none, after the date."""
    opening = paragraphs[:_MOST_OPENING_PARAGRAPHS]
    for number, paragraph in enumerate(opening):
        if _label(paragraph) in _CLOSING:
            break
        if _label(paragraph) in _LABELS:
            labelled = takewhile(lambda other: _label(other) in _LABELS, paragraphs[number:])
            return number + len(list(labelled))
    dated = (number for number, paragraph in enumerate(opening, 1) if _date_line(paragraph.split("\n")))
    return next(dated, 0)


def _body_stop(paragraphs: list[str]) -> int:
    """Return the first of the closing fields. A memo that the article quotes may have a `Subject:` too."""
    labels = [_label(paragraph) for paragraph in paragraphs]
    closing = (number for number, label in enumerate(labels) if label in _CLOSING)
    stop = next(closing, len(paragraphs))
    for number in reversed(range(stop)):
        paragraph = paragraphs[number]
        if labels[number] in _LABELS or paragraph.strip() in _HEADINGS or _COPYRIGHT.match(paragraph):
            stop = number
        elif not labels[number] and paragraphs[max(number - 1, 0)].strip() not in _HEADINGS:
            break
    return stop


def _label(text: str) -> str:
    found = _LABEL.match(text.partition("\n")[0])
    return found[1].lower() if found else ""


def _fields(lines: list[str]) -> Fields:
    labelled = ((found[1].lower(), found[2].strip()) for found in map(_LABEL.match, lines) if found)
    return {_KEPT[label]: value for label, value in labelled if label in _KEPT and value}


def _unlabelled_fields(opening: list[str], headline_first: bool) -> Fields:
    """Return the date, the source above it, and the headline, which stands above or below both."""
    lines = [line for line in opening if line.strip() and not _COPYRIGHT.match(line)]
    # A cover page may list every article's date above the first article.
    found = _date_line(lines, last=headline_first)
    if found is None:
        return {}
    number, date = found
    below = takewhile(lambda line: _label(line) not in _LABELS, lines[number + 1 :])
    # The edition is centred like the date, and the headline is not.
    headline = (
        lines[: max(number - 1, 0)][-1:] if headline_first else [line for line in below if line[0] != " "]
    )
    fields = {
        "date": date,
        "publication": lines[number - 1].strip() if number else "",
        "title": " ".join(map(str.strip, headline)),
    }
    return {name: value for name, value in fields.items() if value}


def _date_line(lines: list[str], last: bool = False) -> tuple[int, str] | None:
    for pattern in _DATE_LINES:
        dates = [(number, found[1]) for number, line in enumerate(lines) if (found := pattern.match(line))]
        if dates:
            return dates[-1] if last else dates[0]
    return None
