"""Usages to token ids, marked or one-pass."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from tokenizers import AddedToken, Regex, pre_tokenizers

from xllexeme.common.errors import UserError

MARKERS = ("<t>", "</t>")
Usage = tuple[str, int, int]


class Pool(NamedTuple):
    """A pool is the positions [first, stop) of a window, whose mean is the vector of usage number `usage`."""

    usage: int
    first: int
    stop: int


class Window(NamedTuple):
    """A window is one input of the model, with the vectors to take from its output."""

    ids: list[int]
    pools: list[Pool]


class Pieces:
    """This class cuts usages into windows: marked if the tokenizer knows the markers, else one-pass.

    It takes over the tokenizer that it is given, and changes it.
    """

    def __init__(self, tokenizer: Any, max_tokens: int) -> None:
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.markers = [self._tokenizer.token_to_id(marker) for marker in MARKERS]
        self.marked = None not in self.markers
        self._keep_control_tokens_out_of_text()
        probe = self._tokenizer.encode("a")
        of_text = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        # The control tokens that the model expects around a text, and the room left between them.
        self.opening = probe.ids[: of_text[0]]
        self.closing = probe.ids[of_text[-1] + 1 :]
        self.room = max_tokens - len(self.opening) - len(self.closing)

    def windows(self, usages: Sequence[Usage]) -> list[Window]:
        """Return windows whose pools hold each usage exactly once."""
        for usage in usages:
            check_span(*usage)
        if not self.marked:
            return self._one_pass(usages)
        wrapped = ([*self.opening, *ids, *self.closing] for ids in self.marked_ids(usages, self.room))
        return [Window(ids, [Pool(number, 0, len(ids))]) for number, ids in enumerate(wrapped)]

    def ids(self, texts: list[str]) -> list[list[int]]:
        """Return each text's pieces, with nothing added or cropped."""
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def marked_ids(self, usages: Sequence[Usage], room: int) -> list[list[int]]:
        """Return each usage with its markers, cropped to `room` pieces as XL-LEXEME crops it."""
        parts: list[str] = []
        for text, start, end in usages:
            parts += text[:start], text[start:end], text[end:]
        ids = self.ids(parts)
        opening_marker, closing_marker = self.markers
        cropped = []
        for left, word, right in zip(ids[::3], ids[1::3], ids[2::3], strict=True):
            target = [opening_marker, *word[: room - 2], closing_marker]
            if len(left) + len(target) + len(right) > room:
                side = (room - len(target)) // 2
                left = left[max(len(left) - side, 0) :]
                right = right[:side]
            cropped.append(left + target + right)
        return cropped

    def _one_pass(self, usages: Sequence[Usage]) -> list[Window]:
        """Return windows in which all usages of a text that fit together take one pass."""
        by_text: dict[str, list[int]] = defaultdict(list)
        for number, (text, _, _) in enumerate(usages):
            by_text[text].append(number)
        encodings = self._tokenizer.encode_batch(list(by_text), add_special_tokens=False)
        windows = []
        for numbers, encoding in zip(by_text.values(), encodings, strict=True):
            ids = encoding.ids
            offsets = encoding.offsets
            starts = [start for start, _ in offsets]
            ends = [end for _, end in offsets]
            pools: dict[int, list[Pool]] = defaultdict(list)
            for number in numbers:
                text, start, end = usages[number]
                first = bisect_right(ends, start)
                stop = bisect_left(starts, end)
                if first >= stop:
                    first, stop = _nearest_piece(first, len(ids), text)
                begin = self._window_start(first, stop, len(ids))
                shift = len(self.opening) - begin
                pools[begin].append(Pool(number, first + shift, min(stop, begin + self.room) + shift))
            windows += [
                Window([*self.opening, *ids[begin : begin + self.room], *self.closing], taken)
                for begin, taken in pools.items()
            ]
        return windows

    def _window_start(self, first: int, stop: int, length: int) -> int:
        """Return the start of the window whose middle is nearest a word. Windows overlap by a quarter."""
        stride = max(self.room * 3 // 4, 1)
        begin = round((first + stop - self.room) / 2 / stride) * stride
        begin = max(min(begin, length - self.room), 0)
        return begin if begin <= first and stop <= begin + self.room else first

    def _keep_control_tokens_out_of_text(self) -> None:
        tokenizer = self._tokenizer
        if self.marked:
            tokenizer.add_special_tokens([AddedToken(marker, special=True) for marker in MARKERS])
        tokenizer.encode_special_tokens = True
        # SentencePiece vocabularies also list <s> and </s> as pieces, so cut those after their "<".
        if type(tokenizer.model).__name__ == "Unigram":
            added = tokenizer.get_added_tokens_decoder().values()
            controls = [token.content for token in added if token.special]
            pattern = "|".join(f"{re.escape(name[0])}(?={re.escape(name[1:])})" for name in controls)
            steps = [tokenizer.pre_tokenizer, pre_tokenizers.Split(Regex(pattern), "merged_with_previous")]
            tokenizer.pre_tokenizer = pre_tokenizers.Sequence([step for step in steps if step is not None])


def check_span(text: str, start: int, end: int) -> None:
    """Raise a UserError unless the span lies within the text and holds more than white space."""
    if not 0 <= start < end <= len(text):
        raise UserError(
            f"the span [{start}, {end}) is empty or outside its text of {len(text)} characters: {text[:40]!r}"
        )
    if text[start:end].isspace():
        raise UserError(f"the span [{start}, {end}) holds only white space: {text[:40]!r}")


def _nearest_piece(position: int, length: int, text: str) -> tuple[int, int]:
    """Return a span of one piece, for a word that the tokenizer dropped or credited to its neighbour."""
    if length == 0:
        raise UserError(f"the model's tokenizer finds nothing to read in {text[:40]!r}")
    first = min(position, length - 1)
    return first, first + 1
