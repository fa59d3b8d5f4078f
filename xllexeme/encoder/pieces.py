"""Usages to windows of token ids, marked or one-pass."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from tokenizers import AddedToken, Regex, Tokenizer, pre_tokenizers

from xllexeme.common.errors import UserError
from xllexeme.encoder.chunks import ChunkCache
from xllexeme.encoder.spaces import exceptions, separators, stops_at_spaces
from xllexeme.encoder.tokens import Tokens
from xllexeme.encoder.usages import Usage, Usages
from xllexeme.encoder.windows import Windows, as_lists, beginnings, ranges
from xllexeme.encoder.word_pieces import WordPieces

MARKERS = ("<t>", "</t>")
_PROBE = "a"


class Pieces:
    """This class cuts usages into windows: marked if the tokenizer knows the markers, else one-pass.

    It takes over the tokenizer that it is given, and changes it. Several threads may use it at once.
    """

    def __init__(self, tokenizer: Tokenizer | WordPieces, max_tokens: int) -> None:
        self._vocabulary: WordPieces | None = None
        if isinstance(tokenizer, WordPieces):
            self._vocabulary = tokenizer
            tokenizer = tokenizer.tokenizer_for([_PROBE, *MARKERS])
        self._tokenizer = tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.markers = [self._tokenizer.token_to_id(marker) for marker in MARKERS]
        self.marked = None not in self.markers
        self._keep_control_tokens_out_of_text()
        probe = self._tokenizer.encode(_PROBE)
        of_text = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        # The control tokens that the model expects around a text, and the room left between them.
        self.opening = probe.ids[: of_text[0]]
        self.closing = probe.ids[of_text[-1] + 1 :]
        self.room = max_tokens - len(self.opening) - len(self.closing)
        self._cache = (
            ChunkCache(self._tokenise, separators(tokenizer)) if stops_at_spaces(tokenizer) else None
        )

    def windows(self, usages: Sequence[Usage] | Usages) -> Windows:
        """Return windows with one pool for each usage."""
        usages = Usages.of(usages)
        if not self.marked:
            return self._one_pass(usages)
        ids, counts = self._marked(usages, self.room)
        return Windows.whole(*self._framed(ids, beginnings(counts), counts))

    def ids(self, texts: list[str]) -> list[list[int]]:
        """Return each text's pieces, with nothing added or cropped."""
        tokens = self._tokens(pa.array(texts, pa.large_string()))
        return as_lists(tokens.ids, tokens.counts)

    def marked_ids(self, usages: Sequence[Usage], room: int) -> list[list[int]]:
        """Return each usage with its markers, cropped to `room` pieces as XL-LEXEME crops it."""
        return as_lists(*self._marked(Usages.of(usages), room))

    def _tokens(self, texts: pa.LargeStringArray) -> Tokens:
        if not self._cache:
            return self._tokenise(texts.to_pylist())
        is_whole = exceptions(self._tokenizer, texts)
        if not is_whole.any():
            return self._cache.tokens(texts)
        parts = [
            self._cache.tokens(texts.filter(~is_whole)),
            self._tokenise(texts.filter(is_whole).to_pylist()),
        ]
        return Tokens.concatenated(parts).take(np.argsort(np.argsort(is_whole, kind="stable")))

    def _tokenise(self, texts: list[str]) -> Tokens:
        tokenizer = self._vocabulary.tokenizer_for(texts) if self._vocabulary else self._tokenizer
        return Tokens.of(tokenizer.encode_batch(texts, add_special_tokens=False))

    def _marked(self, usages: Usages, room: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the ids of `marked_ids` end to end, and how many each usage has."""
        tokens = self._tokens(usages.cut_at_spans())
        left, word, right = tokens.counts.reshape(-1, 3).T
        _, word_first, right_first = beginnings(tokens.counts).reshape(-1, 3).T
        word = np.minimum(word, room - 2)
        side = np.where(left + word + 2 + right > room, (room - word - 2) // 2, room)
        left = np.minimum(left, side)
        right = np.minimum(right, side)
        # A usage is five runs from the tokens, behind which the two markers are put.
        source = np.append(tokens.ids, np.array(self.markers))
        marker = np.full_like(word, len(tokens.ids))
        one = np.ones_like(word)
        firsts = np.stack([word_first - left, marker, word_first, marker + 1, right_first], axis=1)
        sizes = np.stack([left, one, word, one, right], axis=1)
        return source[ranges(firsts.ravel(), sizes.ravel())], sizes.sum(axis=1)

    def _one_pass(self, usages: Usages) -> Windows:
        """Return windows in which all usages of a text that fit together take one pass."""
        tokens = self._tokens(usages.texts)
        counts = tokens.counts[usages.owners]
        if not counts.all():
            text = usages.text(int(counts.argmin()))
            raise UserError(f"the model's tokenizer finds nothing to read in {text[:40]!r}")
        firsts, stops = tokens.touching(usages.owners, usages.starts, usages.ends)
        # A word that the tokenizer dropped, or credited to its neighbour, gets the nearest piece.
        is_lost = firsts >= stops
        firsts[is_lost] = np.minimum(firsts[is_lost], counts[is_lost] - 1)
        stops[is_lost] = firsts[is_lost] + 1

        begins = self._window_starts(firsts, stops, counts)
        places = beginnings(tokens.counts)[usages.owners] + begins
        leaders, owners = _distinct_windows(places, usages.owners)
        sizes = np.minimum(counts[leaders] - begins[leaders], self.room)
        ids, lengths = self._framed(tokens.ids, places[leaders], sizes)
        shifts = len(self.opening) - begins
        return Windows(ids, lengths, owners, firsts + shifts, np.minimum(stops, begins + self.room) + shifts)

    def _window_starts(self, firsts: np.ndarray, stops: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Return the start of the window whose middle is nearest each word. Windows overlap by a quarter."""
        stride = max(self.room * 3 // 4, 1)
        begins = np.rint((firsts + stops - self.room) / 2 / stride).astype(np.int64) * stride
        begins = np.maximum(np.minimum(begins, counts - self.room), 0)
        return np.where((begins <= firsts) & (stops <= begins + self.room), begins, firsts)

    def _framed(
        self, ids: np.ndarray, firsts: np.ndarray, sizes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Put the control tokens around these runs of ids. Return them end to end, and their lengths."""
        lengths = sizes + len(self.opening) + len(self.closing)
        # The places of the control tokens first get whatever lies beside the run.
        framed = ids.take(ranges(firsts - len(self.opening), lengths), mode="clip").astype(np.int64)
        ends = np.cumsum(lengths)[:, None]
        framed[ends - lengths[:, None] + np.arange(len(self.opening))] = self.opening
        framed[ends + np.arange(-len(self.closing), 0)] = self.closing
        return framed, lengths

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


def _distinct_windows(places: np.ndarray, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the first usage of each window, text by text, and the window of each usage."""
    _, leaders, owners = np.unique(places, return_index=True, return_inverse=True)
    order = np.lexsort([leaders, texts[leaders]])
    return leaders[order], np.argsort(order)[owners]
