"""The names before the turns of a play, an interview or a debate."""

import re
from collections import Counter
from itertools import pairwise

from xllexeme.archive.formats.plain.speakers import is_heading
from xllexeme.contexts.layout.lines import BREAK, STOPS, last_mark, text_end
from xllexeme.contexts.layout.rewriting import blank, edited

_TITLE = r"(?:(?:M[RrSs]|M[Rr][Ss]|D[Rr]|S[Tt]|M|Mme|[1-9])\.? )?"
_WORD = r"[^\W\d_a-z][\w'-]{0,24}+"
_NAME = rf"{_TITLE}{_WORD}(?: (?:{_WORD}|\d|of|the|de|von)){{0,3}}"
# A name may have a remark in brackets. One in capitals may stand on a line of its own.
_LABEL = re.compile(
    rf"\n[ \t]*+(?![a-z])(({_NAME})(?: ?[(\[][^()\[\]\n]{{1,60}}[)\]])?(?: ?[:：]|\.(?:--|—)?|(?= *\n)))"
    r"(?:(?<=[-—：])|(?=\s))"
)
_FEWEST_TURNS = 3
_LONGEST_MEAN_TURN = 3000
_NUMBERED = re.compile(r"(?:.* )?(?:[IVXLC]+|[A-Z])")


def without_speakers(text: str) -> str:
    """Return the text with spaces in the place of its speakers' names, if several take turns."""
    text = "\n" + text
    labels = [found for found in _LABEL.finditer(text) if _may_be_speaker(text, found)]
    if len(labels) < _FEWEST_TURNS:
        return text[1:]
    edits = []
    for style in {_style(label) for label in labels}:
        alike = [label for label in labels if _style(label) == style]
        if _take_turns(alike, len(text)):
            edits += [blank(*label.span(1)) for label in _speakers(alike)]
    return edited(text, sorted(edits))[1:]


def _style(label: re.Match[str]) -> tuple[bool, str]:
    """Return whether the name is in capitals, and the mark after it."""
    mark = label[1][-1]
    return label[2].split()[-1].isupper() or label[2].isupper(), mark if mark in ":：.-—" else ""


def _may_be_speaker(text: str, label: re.Match[str]) -> bool:
    has_capitals, mark = _style(label)
    if not (has_capitals or mark) or is_heading(label[2]):
        return False
    # "Q:" and "A:" take turns too, but "I." and "ACT II." count.
    if mark != ":" and _NUMBERED.fullmatch(label[2]):
        return False
    if has_capitals and mark:
        return True
    # The last word of a wrapped sentence is no label.
    previous = text_end(text, label.start())
    gap = text[previous : label.start(1)]
    return last_mark(text, previous) in STOPS + "-—" or gap.count("\n") > 1 or BREAK in gap


def _take_turns(labels: list[re.Match[str]], length: int) -> bool:
    """Return whether the names come back, one after another, as headings and a form's fields do not."""
    names = [label[2] for label in labels]
    counts = Counter(names)
    has_capitals, mark = _style(labels[0])
    is_clear = has_capitals and bool(mark)
    recurring = [count for count in counts.values() if count >= (2 if is_clear or mark == ":" else 3)]
    if len(counts) < 2 or len(recurring) < (1 if is_clear else 2):
        return False
    changes = sum(one != other for one, other in pairwise(names))
    is_dense = length < _LONGEST_MEAN_TURN * len(labels) or (is_clear and mark == ":")
    return is_dense and sum(recurring) >= len(names) / 2 and changes >= len(names) / 2


def _speakers(labels: list[re.Match[str]]) -> list[re.Match[str]]:
    """Return the labels of a style that marks turns. "Yes." looks like "Ham.", and needs more to show."""
    has_capitals, mark = _style(labels[0])
    counts = Counter(label[2] for label in labels)
    if mark and (has_capitals or mark in ":："):
        return labels
    if has_capitals:
        return [label for label in labels if counts[label[2]] > 1]
    # Such names open most of the paragraphs between the first turn and the last.
    passage = labels[0].string[labels[0].start() : labels[-1].end()]
    paragraphs = len(re.findall(rf"[{STOPS}]\W*?\n(?=[ \t]*\S)", passage)) + 1
    spoken = [label for label in labels if counts[label[2]] > 1 and _has_speech_beside(label)]
    return spoken if len(spoken) >= paragraphs / 2 else []


def _has_speech_beside(label: re.Match[str]) -> bool:
    return bool(label.string[label.end() : label.end() + 8].partition("\n")[0].strip())
