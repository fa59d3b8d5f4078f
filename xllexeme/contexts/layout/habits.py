"""What a document's labels show when they are seen together."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from xllexeme.contexts.layout.labels import Label, Shape
from xllexeme.contexts.layout.lines import BREAK, PAUSES, STOPS, YEARS, last_mark

# No amount or initial stands before these words, and no paragraph number before a month.
_FUNCTION_WORD = re.compile(
    r"\s+(?:The|Th(?:is|at|ese|ose|ey|ere|en)|We|It|Its|In|If|Our|My|She|And|But|For|As|At|To|By|Of|On|With"
    r"|Wh(?:en|at|ile)|You|Der|Die|Das|Den|Eine?|Wir|Ich|Es|Sie|Und|Im|[AI](?=\s+[a-z]))\s"
)
_MONTH = re.compile(
    r"\s+(?:Januar|Februar|March|März|April|Mai|May(?!\s+(?:I|[a-z]))|Ju[nl][eiy]|August|September|O[ck]tober"
    r"|November|De[cz]ember)y?\b"
)
_MOST = 0.6
_LONG_TURN = 200


class Habits:
    """A document's habits tell of each label whether the others bear it out."""

    def __init__(self, text: str, labels: list[Label]) -> None:
        self._text = text
        self._labels = labels

    def is_before_function_word(self, label: Label) -> bool:
        """Return whether a word follows that could not follow an amount or an initial."""
        return bool(_FUNCTION_WORD.match(self._text, label.end))

    def is_counted(self, label: Label) -> bool:
        """Return whether the label is one of several that count up."""
        return label in self._counted

    def has_better_twin(self, label: Label) -> bool:
        """Return whether a number such as "10." in mid-sentence also stands after a stop somewhere."""
        return label.closing == "." and label.mark not in STOPS and label.counter in self._numbers_after_stop

    def opens_most_paragraphs(self, label: Label) -> bool:
        """Return whether labels like it open most paragraphs, and are not all amounts or initials."""
        if label.counter and not self._before_function_word[label.shape]:
            return False
        return self._after_stop[label.shape] >= max(2, _MOST * self._paragraphs)

    def opens_most_lines(self, label: Label) -> bool:
        """Return whether labels like it open most lines."""
        return self._at_line_start[label.shape] >= max(2, _MOST * len(self._lines))

    @cached_property
    def dashes_exclaim(self) -> bool:
        """The dashes exclaim if questions and exclamations are common in short turns after them."""
        dashes = [label for label in self._labels if label.is_dash]
        lines = [self._text[label.end : label.end + _LONG_TURN].partition("\n")[0] for label in dashes]
        short_turns = [line for line in lines if len(line) < _LONG_TURN]
        return sum("?" in line or "!" in line for line in short_turns) > len(lines) / 4

    @cached_property
    def tabs_are_spaces(self) -> bool:
        """Tabs are mere spaces, and set nothing off, if they part the document's words."""
        return self._text.count("\t") > self._text.count(" ")

    @cached_property
    def _lines(self) -> list[str]:
        return list(filter(None, map(str.strip, self._text[1:].replace(BREAK, ".\n").split("\n"))))

    @cached_property
    def _paragraphs(self) -> int:
        return sum(last_mark(line, len(line)) in STOPS for line in self._lines)

    @cached_property
    def _at_line_start(self) -> Counter[Shape]:
        return Counter(label.shape for label in self._labels if label.opens_line)

    @cached_property
    def _after_stop(self) -> Counter[Shape]:
        return Counter(label.shape for label in self._labels if label.opens_line and label.mark in STOPS)

    @cached_property
    def _numbers_after_stop(self) -> set[str]:
        return {label.counter for label in self._labels if label.closing == "." and label.mark in STOPS}

    @cached_property
    def _by_shape(self) -> dict[Shape, list[Label]]:
        """These are the labels that count, less those that stand where no list would have them."""
        by_shape = defaultdict(list)
        for label in self._labels:
            is_in_text = label.is_bare and (label.goes_on or label.mark not in STOPS + PAUSES)
            if label.counter and not is_in_text and not _MONTH.match(self._text, label.end):
                by_shape[label.shape].append(label)
        return by_shape

    @cached_property
    def _before_function_word(self) -> Counter[Shape]:
        return Counter(label.shape for label in self._labels if self.is_before_function_word(label))

    @cached_property
    def _counted(self) -> set[Label]:
        counted: set[Label] = set()
        for labels in self._by_shape.values():
            # Labels that count up, by the value that each run has reached.
            runs: dict[int, list[Label]] = {}
            for label in labels:
                values = label.values
                earlier = [runs.pop(value - 1) for value in values if value - 1 in runs]
                # A long run goes on after a label that was missed.
                earlier += [runs.pop(value - 2) for value in values if len(runs.get(value - 2, ())) > 3]
                run = max(earlier, key=len, default=[])
                run.append(label)
                runs |= dict.fromkeys(values, run)
                if len(run) >= self._shortest_list(run[0]):
                    counted.update(run[-4:])
        return counted

    def _shortest_list(self, first: Label) -> int:
        """Return how many labels must count up from this one before they are taken for a list."""
        if not first.counter[0].isdecimal():
            return 2 if self._before_function_word[first.shape] and 1 in first.values else 4
        opens_document = first.previous == 0 and not any(value in YEARS for value in first.values)
        return 2 if opens_document or 1 in first.values else 3
