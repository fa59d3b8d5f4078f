"""The SemEval-2020 layout: two corpora and a list of words, scored by the pipeline itself."""

import gzip
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import xllexeme
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import opened
from xllexeme.archive.layouts import semeval_corpus
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.word_lists import read_words
from xllexeme.common.errors import UserError
from xllexeme.datasets.finding import files_under, first_existing
from xllexeme.evaluation.gold import read_gold
from xllexeme.evaluation.tasks import EARLIER, LATER, SCORES, Periods, Sampling, Scores, Task, VectorSource

_LANGUAGES = {"eng": "english", "ger": "german", "lat": "latin", "swe": "swedish"}
_PART_OF_SPEECH = re.compile(r"_(?:nn|vb)$")


class SemEvalTask(Task):
    """The task in a `folder` that holds corpus1 and corpus2. The pipeline keeps its tables in `store`."""

    def __init__(
        self, folder: Path, store: Path, language: str | None, gold: dict[str, float] | None
    ) -> None:
        self._folder = folder
        self._store = store
        self.language = language or _language_of(folder)
        self.name = self.language
        # The released sets keep these files beside the corpora; the trial data keeps them by language.
        trial = folder.parent.parent
        trial_name = f"{folder.name}.txt"
        words = first_existing(folder / "targets.txt", trial / "targets" / trial_name)
        if not words:
            raise UserError(f"{folder}: has no targets.txt")
        self.words = read_words(str(words))
        truth = first_existing(folder / "truth" / "graded.txt", trial / "truth" / "task2" / trial_name)
        self.gold = gold or (read_gold(truth) if truth else {})
        self._files = [file for file in files_under(folder) if semeval_corpus(file.as_posix())]
        self._has_tokens = any(file.parent.name == "token" for file in self._files)

    def draw(self, sample: int, seed: int) -> dict[str, Periods]:
        """Draw the usages with the pipeline's first stage."""
        store = self._run(sample, seed, stages=["extract"])
        drawn = {}
        for word in self.words:
            try:
                rows = store.usages(_untagged(word)).to_pylist()
            except UserError:
                continue
            earlier = [(row["text"], row["start"], row["end"]) for row in rows if row["period"] == "1"]
            later = [(row["text"], row["start"], row["end"]) for row in rows if row["period"] == "2"]
            if earlier and later:
                drawn[word] = Periods(earlier, later)
        return drawn

    def sentences(self, period: int) -> Iterator[list[str]]:
        """Yield the tokens of each line of a period's corpus, in its lemmatised version if it has one."""
        files = [file for file in self._files if semeval_corpus(file.as_posix()) == period + 1]
        lemmatised = [file for file in files if file.parent.name == "lemma"]
        for file in lemmatised or files:
            with opened(str(file)) as stream:
                unpacked: Any = gzip.open(stream) if file.suffix == ".gz" else stream  # noqa: SIM115
                for line in text_lines(unpacked, "utf-8", ReadOptions().max_document_bytes):
                    yield line.split()

    def score(self, model: VectorSource, protocol: Sampling) -> list[Scores]:
        """Run the whole pipeline for each repeat, and return the scores in its store."""
        repeats = []
        for seed in protocol.seeds:
            store = self._run(
                protocol.sample, seed, model=model.name, device=model.device, precision=model.precision
            )
            repeats.append(self._scores_in(store))
        return repeats

    def _scores_in(self, store: "xllexeme.Store") -> Scores:
        rows = {row["word"].lower(): row for row in store.top(all=True).to_pylist()}
        scores: Scores = {name: {} for name in SCORES}
        for word in self.words:
            row = rows.get(_untagged(word).lower(), {})
            for name in SCORES:
                if row.get(name) is not None:
                    scores[name][word] = row[name]
        return scores

    @cached_property
    def _archive(self) -> Path:
        """The folder that the pipeline reads.

        The lemmatised English corpora tag the task's words, as in plane_nn, which no model can read. If there
        is no other version, this is a copy of those words' sentences without the tags.
        """
        words = set(self.words)
        if self._has_tokens or not any(map(_PART_OF_SPEECH.search, words)):
            return self._folder
        copy = self._store.with_name(f"{self._store.name}-untagged")
        for period in (EARLIER, LATER):
            file = copy / f"corpus{period + 1}" / "lemma" / "targets-only.txt"
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("w", encoding="utf-8") as lines:
                for tokens in self.sentences(period):
                    if not words.isdisjoint(tokens):
                        lines.write(" ".join(map(_untagged, tokens)) + "\n")
        return copy

    def _run(self, sample: int, seed: int, **settings: Any) -> "xllexeme.Store":
        xllexeme.run(
            self._archive,
            self._store,
            language=self.language,
            periods="1,2",
            words=[_untagged(word) for word in self.words],
            match="lemma" if self._has_tokens else "form",
            min_count=1,
            sample=sample,
            seed=seed,
            **settings,
        )
        return xllexeme.Store.open(self._store)


def corpus_folders(path: Path) -> list[Path]:
    """Return the folders at or below `path` that hold both corpora."""
    folders = [corpus.parent for corpus in path.glob("**/corpus1")]
    return sorted(folder.resolve() for folder in folders if (folder / "corpus2").is_dir())


def _language_of(folder: Path) -> str:
    parts = re.split(r"[^a-z]+", folder.name.lower())
    for code, name in _LANGUAGES.items():
        if code in parts or name in parts:
            return name
    raise UserError(f"{folder}: its name does not say its language: give --language")


def _untagged(word: str) -> str:
    return _PART_OF_SPEECH.sub("", word)
