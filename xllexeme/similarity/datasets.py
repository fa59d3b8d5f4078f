"""Pairs to train on or to test with: a user's file, or a public data set in its own layout."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.similarity.files import Pair, read_lines, read_pairs

# Of every five documents, in the file's order.
_SPLIT_OF = ("train", "test", "development", "train", "test")


class Dataset(NamedTuple):
    """Pairs that all have ratings, or else are all translations."""

    name: str
    pairs: list[Pair]

    @property
    def is_rated(self) -> bool:
        return self.pairs[0].rating is not None


def read_datasets(path: str, split: str = "all", encoding: str = "utf-8") -> list[Dataset]:
    """`split` applies to NTREX, whose documents are known. Anything else is read whole."""
    place = Path(path)
    if (place / "DOCUMENT_IDS.tsv").is_file():
        return _ntrex(place, split)
    if tracks := sorted(place.glob("*/STS.input.*.txt")) + sorted(place.glob("STS.input.*.txt")):
        return [_sts_track(place, track) for track in tracks]
    if place.is_dir() and len(ratings := list(place.glob("*.jsonl"))) != 1:
        raise UserError(f"{path} is not a folder of NTREX, STS 2017 or IndicMT Eval: give a file of pairs")
    if place.is_dir() or place.suffix == ".jsonl":
        return _indicmt(ratings[0] if place.is_dir() else place)
    if place.name in ("sts-train.csv", "sts-dev.csv", "sts-test.csv"):
        return [_sts_benchmark(place)]
    pairs = read_pairs(path, encoding)
    if unrated := [pair.line for pair in pairs if not math.isfinite(pair.rating or 0)]:
        raise UserError(f"{path}: line {unrated[0]} has no number for its rating")
    return [Dataset(place.name, pairs)]


def _ntrex(folder: Path, split: str) -> list[Dataset]:
    documents, english = _lines(folder / "DOCUMENT_IDS.tsv"), _lines(folder / "newstest2019-src.eng.txt")
    splits, found = _splits(documents), []
    for file in sorted(folder.rglob("newstest2019-ref.*.txt")):
        if not len(foreign := _lines(file)) == len(english) == len(documents):
            raise UserError(f"{file}: it must have a line for each English sentence and document id")
        pairs = [Pair(line, *texts) for line, texts in enumerate(zip(foreign, english, strict=True), 1)]
        kept = [pair for pair, own in zip(pairs, splits, strict=True) if split in (own, "all")]
        found.append(Dataset(f"NTREX {file.name.split('.')[1]}-eng ({split})", kept))
    if not found or not found[0].pairs:
        raise UserError(f"{folder} has no newstest2019-ref file with sentences in the split {split}")
    return found


def _splits(documents: Sequence[str]) -> list[str]:
    numbers = {document: number for number, document in enumerate(dict.fromkeys(documents))}
    return [_SPLIT_OF[numbers[document] % len(_SPLIT_OF)] for document in documents]


def _sts_track(folder: Path, track: Path) -> Dataset:
    name = track.name.replace(".input.", ".gs.")
    gold = next(folder.rglob(name), folder / name)
    pairs = read_pairs(str(track))
    try:
        # The Turkish track has ratings for its first half only.
        rated = [
            pair._replace(rating=float(own)) for pair, own in zip(pairs, _lines(gold), strict=False) if own
        ]
    except ValueError as error:
        raise UserError(str(error) if isinstance(error, UserError) else f"{gold}: {error}") from error
    if not rated:
        raise UserError(f"{gold}: holds no ratings")
    return Dataset(f"STS {track.name.split('.')[-2]}", rated)


def _sts_benchmark(file: Path) -> Dataset:
    rows = enumerate((line.split("\t") for line in _lines(file)), 1)
    try:
        return Dataset(file.stem, [Pair(line, cells[5], cells[6], float(cells[4])) for line, cells in rows])
    except (IndexError, ValueError) as error:
        raise UserError(f"{file}: every line needs the STS Benchmark's seven cells") from error


def _indicmt(file: Path) -> list[Dataset]:
    """The English source with its machine translation, under each of the two ratings of quality."""
    lines = _lines(file)
    try:
        rows = [(line, json.loads(text)) for line, text in enumerate(lines, 1) if text]
        return [
            Dataset(
                f"IndicMT {file.stem} ({kind.upper()})",
                [
                    Pair(n, row["translation"], row["src"], float(row[f"{kind}_norm_score"]))
                    for n, row in rows
                ],
            )
            for kind in ("da", "mqm")
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{file}: every line needs src, translation, da_norm_score and mqm_norm_score"
        ) from error


def _lines(file: Path) -> list[str]:
    lines = [line.strip() for line in read_lines(str(file))]
    while lines and not lines[-1]:
        lines.pop()
    if not lines:
        raise UserError(f"{file}: is empty")
    return lines
