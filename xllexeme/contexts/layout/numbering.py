"""Which labels are layout, and which are text: a year, an amount, an initial, a dash before speech."""

import re

import sentencex

from xllexeme.contexts.layout.dashes import DASH_DIALOGUE
from xllexeme.contexts.layout.habits import Habits
from xllexeme.contexts.layout.labels import BULLETS, Label, find_labels
from xllexeme.contexts.layout.lines import BREAK, STOPS, line_before
from xllexeme.contexts.layout.rewriting import blank, edited

# In these languages "3." is an ordinal, as in "3. Oktober".
_DOTTED_ORDINALS = ("cs", "da", "de", "et", "fi", "hbs", "hu", "is", "lb", "lv", "nb", "nn", "sk", "sl", "tr")
_IN_BRACKETS = re.compile(r"[(\[][^()\[\]]*\Z")
_LONGEST_ABBREVIATION = 7


def without_labels(text: str, language: str) -> str:
    """Return the text with spaces in the place of its paragraph numbers, verse numbers and bullets."""
    text = BREAK + text
    if labels := list(find_labels(text)):
        layout = _Judge(text, Habits(text, labels), language).layout(labels)
        text = edited(text, (blank(label.start, label.end) for label in layout))
    return text[1:]


class _Judge:
    """A judge weighs each label by where it stands, what follows it and the document's other labels."""

    def __init__(self, text: str, habits: Habits, language: str) -> None:
        self._text = text
        self._habits = habits
        self._language = language

    def layout(self, labels: list[Label]) -> list[Label]:
        """Return the labels that are layout."""
        found: list[Label] = []
        opener = None
        for label in labels:
            if label.opens_line:
                is_layout = self._opens_item(label, opener)
                if is_layout:
                    opener = label
            elif found and found[-1].end == label.previous:
                is_layout = self._looks_like_layout(label) or self._is_tabbed(label)
            else:
                is_layout = self._follows_stop(label) and self._looks_like_layout(label)
            if is_layout:
                found.append(label)
        return found

    def _opens_item(self, label: Label, opener: Label | None) -> bool:
        """Judge a label at the start of a line, where wrapping may have put it by chance."""
        if self._is_tabbed(label) or (not label.counter and label.opening in BULLETS):
            return True
        if not label.counter and (self._continues(label, opener) or self._habits.opens_most_lines(label)):
            return not self._is_speech(label)
        if self._follows_stop(label):
            return self._looks_like_layout(label)
        ends_line = not self._text[label.end : label.end + 8].partition("\n")[0].strip()
        if ends_line and label.mark not in STOPS:
            return False
        after_blank_line = self._text.count("\n", label.previous, label.start) > 1
        if after_blank_line and (label.mark in STOPS or (label.mark == "," and not label.is_year)):
            return self._looks_like_layout(label)
        return self._habits.is_counted(label) and not self._habits.has_better_twin(label)

    def _continues(self, label: Label, opener: Label | None) -> bool:
        """Return whether the line above has the same bullet in the same place."""
        if opener is None or opener.shape != label.shape:
            return False
        if self._text.count("\n", opener.end, label.start) != 1:
            return False
        return len(line_before(self._text, label.start)) <= len(line_before(self._text, opener.start))

    def _follows_stop(self, label: Label) -> bool:
        text = self._text
        if label.previous == 0 or BREAK in text[label.previous : label.start]:
            return True
        # A reference is no list: "(A/47/1, para. 169)".
        if label.counter and _IN_BRACKETS.search(text, max(label.previous - 80, 0), label.previous):
            return False
        if label.mark in ":;":
            # Nor is this: "the year: 1945. It was".
            is_plain = (label.opens_line and not label.is_year) or not label.closing.startswith(".")
            return is_plain or self._habits.is_counted(label)
        if label.mark != "." or not label.counter:
            return label.mark in STOPS
        word = text[max(label.previous - 12, 1) : label.previous].split()[-1]
        if len(word) > _LONGEST_ABBREVIATION:
            return True
        # The stop may be that of an abbreviation, as in "No. 5." or "U. S. S. Nero".
        probe = f"of {word} {'5' if label.counter[0].isdecimal() else 'Then'} more"
        is_initial = len(word) <= 2 and label.counter.isalpha()
        if not is_initial and len(sentencex.segment(self._language, probe)) > 1:
            return True
        return (label.opens_line or not label.counter.isalpha()) and self._habits.is_counted(label)

    def _looks_like_layout(self, label: Label) -> bool:
        habits = self._habits
        if not label.counter:
            if not label.is_dash and label.opening[0] not in "+~>":
                return True
            is_listed = label.mark in ":;" or (label.opens_line and habits.opens_most_paragraphs(label))
            return (is_listed or not label.goes_on) and not self._is_speech(label)
        if label.goes_on and (self._is_doubtful(label) or label.closing == "."):
            return habits.is_counted(label)
        if not self._is_doubtful(label):
            return True
        return (
            habits.is_before_function_word(label)
            or habits.is_counted(label)
            or (label.opens_line and habits.opens_most_paragraphs(label))
        )

    def _is_doubtful(self, label: Label) -> bool:
        """Return whether running text has the like: "300 States", "(1967)", "A. Lincoln", "3. Oktober"."""
        if label.closing.lstrip(".").startswith((")", "]", "}", "）", "、", "．")):
            return label.is_year
        if label.counter.isalpha():
            return len(label.counter) == 1 or not set(label.counter.lower()) <= set("ivx")
        if label.opening.startswith(("§", "¶")):
            return label.goes_on or self._language in _DOTTED_ORDINALS
        if label.closing.startswith("."):
            return self._language in _DOTTED_ORDINALS
        return not (label.counter.count(".") > 1 and len(label.counter) < len("1.1.1990"))

    def _is_tabbed(self, label: Label) -> bool:
        if "\t" not in self._text[label.end : label.end + 2] or self._habits.tabs_are_spaces:
            return False
        return not label.is_bare or (label.mark in STOPS and not label.goes_on)

    def _is_speech(self, label: Label) -> bool:
        """Return whether a dash opens speech. Two of three signs must agree: length, language, tone."""
        signs = [label.opening in ("—", "―"), self._language in DASH_DIALOGUE]
        return label.is_dash and (all(signs) or (any(signs) and self._habits.dashes_exclaim))
