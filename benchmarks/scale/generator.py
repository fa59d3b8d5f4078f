"""Documents of real sentences, with some words replaced so that nearly every sentence is new."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.scale.invented import invent

DOCUMENT_WORDS = 1000
# By an archive's million words, a word that it has PROBE_COUNT times, spread evenly over its files.
PROBES = {1: "quillop", 10: "wembrel", 20: "yarnock", 100: "crandle", 1000: "ostrume"}
PROBE_COUNT = 1000
# This share of the sentences is taken unchanged from a stock, in which frequency falls with rank.
_STOCK_SHARE = 0.04
_STOCK_SIZE = 20_000
# Any other sentence has one slot replaced, and this share of its other slots.
_REPLACED_SHARE = 0.12
_INVENTED_SHARE = 0.35
# Early documents draw on this share of the source from its start, and late ones on as much from its end.
_SOURCE_SHARE = 0.8
_LATE_FROM = np.datetime64("1985-01-01")


class Generator:
    """A generator writes documents, which depend only on the source and on the seed of each call."""

    def __init__(self, source):
        self._source = source
        self._spellings = _with_spaces(pa.concat_arrays([source.spellings, pa.array(PROBES.values())]))
        self._sentences_each = round(DOCUMENT_WORDS / source.lengths.mean())
        self._stock = np.random.default_rng(0).choice(len(source.starts), _STOCK_SIZE, replace=False)

    def json_lines(self, name, documents, first_day, last_day):
        """Return documents dated between two days. Their name is the seed, and begins their ids."""
        chance = np.random.default_rng(list(name.encode()))
        days = chance.choice(np.arange(np.datetime64(first_day), np.datetime64(last_day) + 1), documents)
        texts = self._texts(chance, days >= _LATE_FROM)
        return b"".join(
            b'{"id": "%b-%d", "date": "%b", "text": "%b"}\n' % (name.encode(), number, day, text)
            for number, (day, text) in enumerate(zip(days.astype("S10"), texts, strict=True))
        )

    def _texts(self, chance, is_late):
        source = self._source
        is_late = np.repeat(is_late, self._sentences_each)
        is_stock = chance.random(len(is_late)) < _STOCK_SHARE
        sentences = _draw(chance, len(source.starts), is_late)
        sentences[is_stock] = self._stock[(_STOCK_SIZE ** chance.random(is_stock.sum())).astype(int) - 1]
        lengths = source.lengths[sentences]
        bounds = np.concatenate([[0], np.cumsum(lengths)])
        shifts = source.starts[sentences] - bounds[:-1]
        positions = np.arange(bounds[-1]) + np.repeat(shifts, lengths)

        is_replaced = source.is_slot[positions] & (chance.random(len(positions)) < _REPLACED_SHARE)
        one_slot = source.first_slots[sentences] + chance.integers(source.slot_counts[sentences])
        is_replaced[source.slots[one_slot] - shifts] = True
        places = np.flatnonzero(is_replaced & ~np.repeat(is_stock, lengths))
        tokens = source.tokens[positions]
        tokens[places], invented = self._replacements(chance, np.repeat(is_late, lengths)[places])
        self._plant_probes(chance, tokens, places, len(sentences) // self._sentences_each)

        words = pa.concat_arrays([self._spellings, _with_spaces(invented)]).take(tokens)
        _, offsets, text = words.buffers()
        cuts = np.frombuffer(offsets, np.int32)[bounds[:: self._sentences_each]]
        return [memoryview(text)[start : stop - 1] for start, stop in pairwise(cuts)]

    def _replacements(self, chance, is_late):
        """Return a token for each place, and the invented words, whose tokens follow the known ones."""
        source = self._source
        tokens = source.tokens[source.slots[_draw(chance, len(source.slots), is_late)]]
        is_invented = chance.random(len(tokens)) < _INVENTED_SHARE
        invented = invent(chance, is_late[is_invented])
        tokens[is_invented] = len(self._spellings) + np.arange(len(invented))
        return tokens, invented

    def _plant_probes(self, chance, tokens, places, documents):
        counts = [PROBE_COUNT * documents * DOCUMENT_WORDS // (millions * 10**6) for millions in PROBES]
        probes = np.repeat(len(self._source.spellings) + np.arange(len(PROBES)), counts)
        tokens[chance.choice(places, len(probes), replace=False)] = probes


def _draw(chance, count, is_late):
    """Draw numbers below `count`, from a range that is higher for late documents."""
    lowest = np.where(is_late, 1 - _SOURCE_SHARE, 0)
    return ((lowest + _SOURCE_SHARE * chance.random(len(is_late))) * (count - 1)).astype(np.int64)


def _with_spaces(words):
    return pc.binary_join_element_wise(words, "", " ")
