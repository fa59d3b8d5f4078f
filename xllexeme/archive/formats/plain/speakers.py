"""The names that open each speech of a play or a transcript, told from words by how they take turns."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

_CAPITAL = "A-ZÀ-ÖØ-ÞΑ-ΩА-ЯЁ"
_TITLE = r"(?:(?:Mrs?|Ms|Dr|MRS?|MS|DR|Sen|SEN|Rep|REP|Gov|GOV|Prof|St|ST|Mme|M)\.? )"
_CAPITALS = rf"[{_CAPITAL}][{_CAPITAL}'’-]*+"
_WORD = rf"[{_CAPITAL}][\w'’-]*+"
_SHOUTED = (
    rf"(?:\d(?:st|nd|d)? |The )?{_TITLE}?{_CAPITALS}(?: (?:{_CAPITALS}|\d\d?\b|of(?= )|and(?= ))){{0,4}}+"
)
_NAME = rf"{_TITLE}?{_WORD}(?:[ _](?:{_WORD}|\d\d?\b)){{0,3}}+"
_ASIDE = r"(?: ?[(\[][^()\[\]\n]{1,60}+[)\]])?"
_CLOCK = r"(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]? )?"
# A line that opens as ordinary sentences do is ruled out first, for speed.
_LABEL = re.compile(
    rf"\n[ \t]*+(?=[{_CAPITAL}\d*_(\[])(?![A-Z][a-z]*+,? [a-z]|\d++\.)(?P<label>{_CLOCK}(?:"
    rf"[*_]{{0,2}}(?P<colon>{_NAME}|{_SHOUTED}){_ASIDE}[*_]{{0,2}} ?:[*_]{{0,2}}(?!\S)"
    rf"|(?P<stop>{_SHOUTED}){_ASIDE}(?:\.(?:--|—|(?!\S))|\t)"
    rf"|_(?P<italic>{_WORD}(?:\.? {_WORD}){{0,2}})(?:\._|_\.)(?!\S)"
    rf"|(?<=\n\n)(?P<alone>{_SHOUTED}(?=[ \t]*+\n[ \t]*+\S)|{_NAME}\.(?=[ \t]*+\n[ \t]*+\S))"
    rf"|(?<=\n  )(?P<indented>{_WORD}(?:\. {_WORD})?)\.(?= [{_CAPITAL}'\[])"
    r"))[ \t]*+"
)
# Headings and labels that recur as a speaker's name does.
_NO_SPEAKER = re.compile(
    r"(?:the )?(?:act|scene|chapter|book|part|section|sec|article|art|canto|volume|vol|page|table|figure|fig"
    r"|step|notes?|example|exercise|problem|solution|proof|theorem|lemma|definition|ingredients|method"
    r"|directions|resolved|whereas|ordered|provided|(?:first|second|third|fourth|last)(?:ly)?|finally|one|two"
    r"|warning|caution|tip|result|results|pros?|cons?|goal|source|date|time|place|title|subject|from|to|price"
    r"|ok|okay|error|fail(?:ed|ure)?|pass(?:ed)?|success|info|debug|warn|fatal|danger|important|attention|notice"
    r"|hint|good|bad|right|wrong|(?:in)?correct|do|don['’]?t|before|after|(?:in|out)put|usage|syntax|synopsis"
    r"|default|returns?|options?|parameters?|arguments?|description|summary|status|cause|action|fix|todo|fixme"
    r"|enter|exit|exeunt|yes|no|mrs?|ms|dr|st|sir|ps|nb|[ivx]+|[b-pr-z]|\w+day)(?: (?:\d+|[ivxlc]+|\w))?",
    re.I,
)
_FEWEST_TURNS = 4
# The mean length of a speech. Running heads recur too, but a page apart and without a colon.
_LONGEST_TURN = {"colon": 4000, "stop": 1000, "italic": 1000, "alone": 1000, "indented": 1000}


class _Label(NamedTuple):
    start: int
    end: int
    # The group of _LABEL that it matches. One text sets all its speakers' names alike.
    style: str
    name: str


def without_speakers(text: str) -> str:
    """Return a text without its speakers' names, if it is a dialogue. Each speech is then a paragraph."""
    padded = "\n\n" + text
    labels = [label for found in _LABEL.finditer(padded) if (label := _label(found))]
    if len(labels) < 2:
        return text
    style = Counter(label.style for label in labels).most_common(1)[0][0]
    turns = _turns([label for label in labels if label.style == style], len(text))
    if not turns:
        return text
    starts = [0, *(turn.end for turn in turns)]
    stops = [*(turn.start for turn in turns), len(padded)]
    speeches = (padded[start:stop].strip() for start, stop in zip(starts, stops, strict=True))
    return "\n\n".join(filter(None, speeches))


def is_heading(name: str) -> bool:
    """Return whether a name before a line is a usual heading or label, such as `OK`, and so no speaker's."""
    return _NO_SPEAKER.fullmatch(name) is not None


def _label(found: re.Match[str]) -> _Label | None:
    style = next(style for style in _LONGEST_TURN if found[style])
    name = found[style].rstrip(".")
    return None if is_heading(name) else _Label(found.start("label"), found.end(), style, name)


def _turns(labels: list[_Label], length: int) -> list[_Label]:
    """Return the labels that name speakers, or none unless the same few names take turns throughout."""
    counts = Counter(label.name for label in labels)
    regular = [label for label in labels if counts[label.name] > 1]
    changes = sum(first.name != second.name for first, second in pairwise(labels))
    if len(labels) < _FEWEST_TURNS - 1 or len(regular) < len(labels) / 2 or changes < max(2, len(labels) / 3):
        return []
    # A manual's recurring headings, such as "Options:", have no capitals or title.
    is_marked = any(label.name.isupper() or re.match(_TITLE, label.name) for label in regular)
    longest = _LONGEST_TURN[labels[0].style] if is_marked else min(_LONGEST_TURN.values())
    if length > len(labels) * longest:
        return []
    # A name that speaks once is known by its capitals or its title. Otherwise it may be "Remember:".
    turns = [label for label in labels if counts[label.name] > 1 or _is_plainly_a_name(label)]
    return turns if len({turn.name for turn in turns}) > 1 else []


def _is_plainly_a_name(label: _Label) -> bool:
    has_title = re.match(_TITLE, label.name) is not None
    return label.name.isupper() or has_title or label.style == "italic" or label.name.count(" ") == 1
