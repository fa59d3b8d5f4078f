"""The SemEval-2020 layout: two corpora and a list of targets, scored by the pipeline itself."""

import gzip
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import xllexeme
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import opened
from xllexeme.archive.listing.layouts import semeval_corpus
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.word_lists import read_words
from xllexeme.common.errors import UserError
from xllexeme.datasets.files import files_under
from xllexeme.evaluation.systems import VectorModel
from xllexeme.evaluation.tasks import SCORES, Periods, Protocol, Scores, Task, read_gold

_LANGUAGES = {"eng": "english", "ger": "german", "lat": "latin", "swe": "swedish"}
_PART_OF_SPEECH = re.compile(r"_(?:nn|vb)$")


class SemEvalTask(Task):
    """`folder` holds corpus1 and corpus2. The task's pipeline keeps its tables in `store`."""

    def __init__(
        self, folder: Path, store: Path, language: str | None, gold: dict[str, float] | None
    ) -> None:
        self._folder, self._store = folder, store
        parts = re.split(r"[^a-z]+", folder.name.lower())
        named = (name for code, name in _LANGUAGES.items() if code in parts or name in parts)
        if not (language := language or next(named, None)):
            raise UserError(f"{folder}: its name does not say its language: give --language")
        self.name = self.language = language
        # The released sets keep these beside the corpora; the trial data keeps them by language.
        trial, file = folder.parent.parent, f"{folder.name}.txt"
        if not (targets := _existing(folder / "targets.txt", trial / "targets" / file)):
            raise UserError(f"{folder}: has no targets.txt")
        self.words = read_words(str(targets))
        truth = _existing(folder / "truth" / "graded.txt", trial / "truth" / "task2" / file)
        self.gold = gold or (read_gold(truth) if truth else {})
        self._files = [file for file in files_under(folder) if semeval_corpus(file.as_posix())]
        self._has_tokens = any(file.parent.name == "token" for file in self._files)

    def draw(self, sample: int, seed: int) -> dict[str, Periods]:
        store, drawn = self._run(sample, seed, stages=["extract"]), {}
        for word in self.words:
            try:
                rows = store.usages(_untagged(word)).to_pylist()
            except UserError:
                continue
            earlier, later = (
                [(row["text"], row["start"], row["end"]) for row in rows if row["period"] == period]
                for period in ("1", "2")
            )
            if earlier and later:
                drawn[word] = earlier, later
        return drawn

    def sentences(self, period: int) -> Iterator[list[str]]:
        files = [file for file in self._files if semeval_corpus(file.as_posix()) == period + 1]
        for file in [file for file in files if file.parent.name == "lemma"] or files:
            with opened(str(file)) as stream:
                unpacked: Any = gzip.open(stream) if file.suffix == ".gz" else stream  # noqa: SIM115
                yield from map(str.split, text_lines(unpacked, "utf-8", ReadOptions().max_document_bytes))

    def score(self, model: VectorModel, protocol: Protocol) -> list[Scores]:
        repeats = []
        for seed in protocol.seeds:
            machine = {"device": model.device, "precision": model.precision}
            store = self._run(protocol.sample, seed, model=model.name, **machine)
            table = {row["word"].lower(): row for row in store.top(all=True).to_pylist()}
            rows = {word: table.get(_untagged(word).lower(), {}) for word in self.words}
            repeats.append(
                {
                    name: {w: row[name] for w, row in rows.items() if row.get(name) is not None}
                    for name in SCORES
                }
            )
        return repeats

    @cached_property
    def _archive(self) -> Path:
        """The lemmatised English corpora tag their targets, as in plane_nn, which no model can read.

        If there is no other version, the pipeline reads a copy of the targets' sentences without the tags.
        """
        targets = set(self.words)
        if self._has_tokens or not any(map(_PART_OF_SPEECH.search, targets)):
            return self._folder
        copy = self._store.with_name(f"{self._store.name}-untagged")
        for number in (1, 2):
            file = copy / f"corpus{number}" / "lemma" / "targets-only.txt"
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("w", encoding="utf-8") as lines:
                kept = (tokens for tokens in self.sentences(number - 1) if not targets.isdisjoint(tokens))
                lines.writelines(" ".join(map(_untagged, tokens)) + "\n" for tokens in kept)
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
    """The folders at or below `path` that hold both corpora."""
    return sorted(
        first.parent.resolve() for first in path.glob("**/corpus1") if (first.parent / "corpus2").is_dir()
    )


def _untagged(word: str) -> str:
    return _PART_OF_SPEECH.sub("", word)


def _existing(*files: Path) -> Path | None:
    return next((file for file in files if file.is_file()), None)
