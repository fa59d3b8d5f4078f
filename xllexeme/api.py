"""`Store`, the front through which Python asks questions. The answers come from `queries` and `report`.

None starts Spark, and a model is loaded only for usages that have no stored vector. A method imports its
module if that needs a heavy library (SciPy, simplemma, FAISS), so that `top` does not wait for one.
"""

import os
import weakref
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from xllexeme.common.checks import check_whole, checked_location
from xllexeme.queries.all_usages import all_usages
from xllexeme.queries.arguments import Period, chosen_pair
from xllexeme.queries.drift import drift
from xllexeme.queries.emerging import emerging
from xllexeme.queries.late_sample import period_counts
from xllexeme.queries.since import Since
from xllexeme.queries.status import status
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.top import top
from xllexeme.queries.turnover.listing import turnover
from xllexeme.queries.usage_filters import UsageFilters
from xllexeme.queries.word_lookup import find_any_word
from xllexeme.report.options import ReportOptions
from xllexeme.store.folder import Folder
from xllexeme.store.locks import pin
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

if TYPE_CHECKING:
    from xllexeme.queries.curate.curator import Curator
    from xllexeme.queries.similar import Search


class Store:
    """A store is read at one snapshot, which stays the same while later runs publish others.

    Get one from `Store.open`. `periods` lists its periods' labels, and a method takes a period by its label
    or by a year in it. A word may be given in another case, or by one of its forms. Bad input raises
    `UserError`.
    """

    def __init__(self, snapshot: Snapshot, model: str | None = None) -> None:
        self.periods = list(snapshot.manifest.periods)
        self._snapshot = snapshot
        self._model = model
        self._models = StoredModels(snapshot, model)
        self._search: Search | None = None
        # `vacuum` leaves the snapshot alone for as long as this object lives.
        pinned = pin(snapshot)
        if pinned:
            weakref.finalize(self, pinned.close)

    @classmethod
    def open(
        cls, store: str | os.PathLike[str], snapshot: int | None = None, model: str | None = None
    ) -> "Store":
        """Open the newest scored snapshot, or the given one. `model` says where the store's model is now."""
        if snapshot is not None:
            check_whole("the snapshot", snapshot)
        if model is not None:
            checked_location("--model", model)
        return cls(Snapshot.for_reading(Folder.existing(store), snapshot), model)

    @property
    def snapshot(self) -> Snapshot:
        """The snapshot is read again if `forget` has taken something out of it since the store was opened."""
        if self._snapshot.was_rewritten():
            self._snapshot = Snapshot(self._snapshot.folder, self._snapshot.manifest.number)
            self._models = StoredModels(self._snapshot, self._model)
            self._search = None
        return self._snapshot

    @property
    def models(self) -> StoredModels:
        """The models are those of the snapshot as it is now. Each is loaded when it is first needed."""
        self.snapshot  # noqa: B018
        return self._models

    def top(
        self,
        n: int | None = 20,
        between: Sequence[Period] | None = None,
        by: str = "change",
        all: bool = False,
        since: Since | None = None,
        keep_look_alikes: bool = False,
    ) -> pa.Table:
        """Return the most changed words, each with its periods, scores, p, q and flag.

        Args:
            n: How many words to give, or None for every word.
            between: Two periods, or "any" for each word's strongest pair. By default it is the main pair, and
                a word that is too rare there is ranked on a pair that suits it.
            by: The measure to rank by: "change", "shift", "apd", "prt", "jsd" or "amd".
            all: Give every word, and for every pair of periods unless `between` or `since` is given.
            since: An earlier snapshot, from which each word's rank and score are added. It is named by its
                number, by a date on which it was the newest, or as "yesterday".
            keep_look_alikes: Rank flagged words by their whole `change`.
        """
        return top(self.snapshot, n, between, by, all, since, keep_look_alikes)

    def drift(self, word: str, by: str = "change") -> pa.Table:
        """Return a word's scores for each pair of periods that has enough of it.

        The measures that a run does not store, "jsd" and "amd", are added if `by` names one. A word
        that no run has scored gets the measures of the periods that have it, and no test.
        """
        return drift(self.models, word, by)

    def profile(
        self, word: str, between: Sequence[Period] | None = None, nearest: bool = True
    ) -> dict[str, Any]:
        """Return a word's senses, verdict, intervals and earliest usage.

        Args:
            word: The word to describe.
            between: The two periods of the verdict. By default they are those on which `top` ranks the word.
            nearest: Add its nearest words in each period, which takes longer.
        """
        from xllexeme.queries.profile.profiles import profile_of

        return profile_of(self.models, word, between, nearest)

    def turnover(
        self, n: int | None = 20, between: Sequence[Period] | None = None, since: Since | None = None
    ) -> pa.Table:
        """Return the `n` words that appear between two periods, then the `n` that disappear.

        By default the periods are the main pair, and a word about which it can say nothing takes another.
        With `since`, as in `top`, only the words that were not listed then are given.
        """
        return turnover(self.snapshot, n, between, since)

    def emerging(
        self, n: int | None = 20, period: Period | None = None, since: Since | None = None
    ) -> pa.Table:
        """Return the senses that a period has and the earlier ones all but lack, the strongest first.

        Args:
            n: How many senses to give, or None for all.
            period: Keep to the senses that are new in this period.
            since: Keep to those that new text has brought since a snapshot. It is named as in `top`.
        """
        return emerging(self.snapshot, n, period, since)

    def usages(
        self,
        word: str,
        period: Period | None = None,
        where: Iterable[str] | str = (),
        all: bool = False,
        sense: int | str | None = None,
        pos: Iterable[str] | str | None = None,
    ) -> pa.Table:
        """Return a word's sample with its sentences, senses and parts of speech, by period and priority.

        Args:
            word: The word to quote. If no run has sampled it, its sample is drawn and encoded now.
            period: Keep only this period.
            where: Keep only the documents that pass filters such as "genre=news".
            all: Give every occurrence in the archive instead, the earliest first. Outside the periods
                `period` is null. Over 200,000 are refused. With `sense` or `pos` up to 50,000 unsampled ones
                are encoded, and without them their `sense` and `pos` are null.
            sense: Keep only the sense of this id or name.
            pos: Keep only these parts of speech, such as "NOUN".
        """
        models = self.models
        filters = UsageFilters.checked(period, where, sense, pos)
        word = find_any_word(models.snapshot, word)
        if all:
            return all_usages(models, word, filters)
        from xllexeme.queries.usages import usages

        return usages(models, word, filters)

    def attest(
        self, word: str, sense: int | str | None = None, n: int = 3, certainty: float = 0.5
    ) -> pa.Table:
        """Return candidates for the first attestation of each of a word's senses, the earliest first.

        They come from the whole archive, whose earliest occurrences are encoded as far as needed. One that
        `curate` has accepted leads its sense's rows, and those that it has rejected are left out.

        Args:
            word: The word to date.
            sense: Keep to the sense of this id or name.
            n: How many candidates to give for each sense.
            certainty: How sure a candidate must be, from 0 to 1.
        """
        from xllexeme.queries.attest.candidates import attest

        return attest(self.models, word, sense, n, certainty)

    @property
    def curate(self) -> "Curator":
        """The curator names, merges, splits and dismisses senses, moves usages, and undoes each step."""
        from xllexeme.queries.curate.curator import Curator

        return Curator(self.models)

    def frequencies(self, word: str) -> dict[str, int]:
        """Count any word's usages in each period, before sampling."""
        return period_counts(self.snapshot, find_any_word(self.snapshot, word))

    def similar(
        self,
        text: str,
        n: int = 10,
        period: Period | None = None,
        where: Iterable[str] | str = (),
        language: str | None = None,
    ) -> pa.Table:
        """Return the stored usages nearest to a new one. The first call loads the model, which stays open.

        Args:
            text: A sentence with one word marked, as in "a <t>plane</t> landed".
            n: How many usages to give.
            period: Search only this period.
            where: Keep only the documents that pass filters such as "genre=news".
            language: Search only this language of a mixed archive.
        """
        from xllexeme.queries.similar import Search

        # This comes first, because it drops a search that `forget` has outdated.
        models = self.models
        search = self._search or Search(models)
        self._search = search
        return search.similar(text, n, period, where, language)

    def status(self) -> dict[str, Any]:
        """Return what this snapshot holds, and which others are kept."""
        return status(self.snapshot)

    def pair(self, between: Sequence[Period] | None = None) -> Pair:
        """Return the labels of two periods, or of the main pair: the outermost with enough of the words."""
        return chosen_pair(self.snapshot, between)

    def report(self, out: str | os.PathLike[str], **options: Any) -> dict[str, Any]:
        """Write the static site into `out`, and return its path and its counts of words and pages.

        The options are those of the command: `between`, `pages`, `quote_words`, `glosses`, `wordnet`, `omw`.
        """
        from xllexeme.report.writing import write_report

        return write_report(self.snapshot, out, ReportOptions(**options))

    def export(
        self,
        out: str | os.PathLike[str],
        kinds: Sequence[str] = ("matrices",),
        words: Sequence[str] | None = None,
        text: bool = True,
    ) -> dict[str, Any]:
        """Write files for other tools, and return the number of words and the files' paths.

        Args:
            out: The folder to write into.
            kinds: Any of "matrices", "senses", "usages" and "vectors".
            words: Write only these words. By default all are written.
            text: If false, the files hold no sentences, phrases or metadata.
        """
        from xllexeme.report.export import export

        return export(self.models, out, kinds, words, text)
