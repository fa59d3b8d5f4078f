"""A text's sentences, as spans."""

import re
from collections.abc import Iterable, Iterator

import sentencex

Span = tuple[int, int]
# Past this a "sentence" is a page without punctuation, or all that follows a quotation mark left open.
MAX_SENTENCE = 1000
_PASSAGE = 400
# sentencex takes quadratic time over one paragraph's unclosed quotation marks, so it gets a block at a time.
_BLOCK = 20_000
_SENTENCE_END = re.compile(
    r"(?<!\b\w)(?<!\b[A-Z]\w)(?<![.!?…।])[.!?…।]++[\"'”’»)\]]*+\s+|[。！？]+[」』”）]*"
)
_UP_TO_LAST_GAP = re.compile(r".*[^\s\-¬\xad‐⸗]\s+", re.DOTALL)


def sentence_spans(text: str, language: str, offset: int = 0) -> list[Span]:
    """Return the sentences that sentencex finds in the text as it stands, moved by an offset."""
    return bounded_spans(text, _detected(text, language), offset)


def bounded_spans(text: str, sentences: Iterable[Span], offset: int = 0) -> list[Span]:
    """Return the sentences without outer white space, and with the endless ones cut."""
    spans = []
    for begin, stop in sentences:
        if stop - begin > MAX_SENTENCE:
            spans += bounded_spans(text, _cut(text, begin, stop), offset)
            continue
        while begin < stop and text[stop - 1].isspace():
            stop -= 1
        while begin < stop and text[begin].isspace():
            begin += 1
        if begin < stop:
            spans.append((offset + begin, offset + stop))
    return spans


def _detected(text: str, language: str) -> list[Span]:
    spans = []
    begin = 0
    while begin < len(text):
        found = sentencex.get_sentence_boundaries(language, text[begin : begin + _BLOCK])
        stop = begin + _BLOCK
        if stop < len(text) and len(found) > 1:
            # The last sentence may be cut off, so it opens the next block.
            stop = begin + found.pop()["start_index"]
        elif stop < len(text):
            stop = _passage_end(text, stop - _PASSAGE)
        spans += [(begin + sentence["start_index"], begin + sentence["end_index"]) for sentence in found]
        if found and spans[-1][1] > stop:
            spans[-1] = (spans[-1][0], stop)
        begin = stop
    return spans


def _cut(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut an endless sentence at its stops, and what is still too long into passages."""
    stops = [found.end() for found in _SENTENCE_END.finditer(text, start, end)]
    for stop in [*stops, end]:
        if stop - start > MAX_SENTENCE:
            while stop - start > _PASSAGE * 3 // 2:
                cut = _passage_end(text, start)
                yield start, cut
                start = cut
        yield start, stop
        start = stop


def _passage_end(text: str, start: int) -> int:
    """Return the end of the last gap between words within a passage's length, or else that length."""
    gap = _UP_TO_LAST_GAP.match(text, start, start + _PASSAGE)
    return gap.end() if gap else start + _PASSAGE
