"""Read pairs to train on or to test with: a user's file, or a public data set in its own layout."""

import json
import math
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.similarity.files import Pair, read_pairs
from xllexeme.similarity.rows import read_lines

# Of every five documents, in the file's order.
_SPLIT_OF = ("train", "test", "development", "train", "test")


class Dataset(NamedTuple):
    """A data set's pairs all have ratings, or else are all translations."""

    name: str
    pairs: list[Pair]

    @property
    def is_rated(self) -> bool:
        """The first pair tells whether all have ratings."""
        return self.pairs[0].rating is not None


def read_datasets(path: str, split: str = "all", encoding: str = "utf-8") -> list[Dataset]:
    """Read what is at a path. `split` applies only to NTREX, whose documents are known."""
    place = Path(path)
    if (place / "DOCUMENT_IDS.tsv").is_file():
        return _ntrex(place, split)
    tracks = sorted(place.glob("*/STS.input.*.txt")) + sorted(place.glob("STS.input.*.txt"))
    if tracks:
        return [_sts_track(place, track) for track in tracks]
    if place.is_dir():
        files = list(place.glob("*.jsonl"))
        if len(files) != 1:
            raise UserError(
                f"{path} is not a folder of NTREX, STS 2017 or IndicMT Eval: give a file of pairs"
            )
        return _indicmt(files[0])
    if place.suffix == ".jsonl":
        return _indicmt(place)
    if place.name in ("sts-train.csv", "sts-dev.csv", "sts-test.csv"):
        return [_sts_benchmark(place)]
    pairs = read_pairs(path, encoding)
    for pair in pairs:
        if pair.rating is not None and not math.isfinite(pair.rating):
            raise UserError(f"{path}: line {pair.line} has no number for its rating")
    return [Dataset(place.name, pairs)]


def _ntrex(folder: Path, split: str) -> list[Dataset]:
    """Pair the sentences of each language in the folder with the English ones."""
    documents = _lines(folder / "DOCUMENT_IDS.tsv")
    english = _lines(folder / "newstest2019-src.eng.txt")
    is_wanted = [split in (name, "all") for name in _splits(documents)]
    found = []
    for file in sorted(folder.rglob("newstest2019-ref.*.txt")):
        foreign = _lines(file)
        if not len(foreign) == len(english) == len(documents):
            raise UserError(f"{file}: it must have a line for each English sentence and document id")
        pairs = [Pair(line, *texts) for line, texts in enumerate(zip(foreign, english, strict=True), 1)]
        language = file.name.split(".")[1]
        found.append(Dataset(f"NTREX {language}-eng ({split})", list(compress(pairs, is_wanted))))
    if not found or not found[0].pairs:
        raise UserError(f"{folder} has no newstest2019-ref file with sentences in the split {split}")
    return found


def _splits(documents: Sequence[str]) -> list[str]:
    """Return the split of each sentence, given its document."""
    numbers = {document: number for number, document in enumerate(dict.fromkeys(documents))}
    return [_SPLIT_OF[numbers[document] % len(_SPLIT_OF)] for document in documents]


def _sts_track(folder: Path, track: Path) -> Dataset:
    name = track.name.replace(".input.", ".gs.")
    gold = next(folder.rglob(name), folder / name)
    pairs = read_pairs(str(track))
    # The Turkish track has ratings for its first half only.
    with_ratings = zip(pairs, _lines(gold), strict=False)
    try:
        rated = [pair._replace(rating=float(rating)) for pair, rating in with_ratings if rating]
    except ValueError as error:
        raise UserError(f"{gold}: {error}") from error
    if not rated:
        raise UserError(f"{gold}: holds no ratings")
    return Dataset(f"STS {track.name.split('.')[-2]}", rated)


def _sts_benchmark(file: Path) -> Dataset:
    pairs = []
    for line, text in enumerate(_lines(file), 1):
        try:
            rating, first, second = text.split("\t")[4:7]
            pairs.append(Pair(line, first, second, float(rating)))
        except ValueError as error:
            raise UserError(f"{file}: every line needs the STS Benchmark's seven cells") from error
    return Dataset(file.stem, pairs)


def _indicmt(file: Path) -> list[Dataset]:
    """Pair the English source with its machine translation, under each of the two ratings of quality."""
    lines = _lines(file)
    try:
        records = {line: json.loads(text) for line, text in enumerate(lines, 1) if text}
        return [
            Dataset(f"IndicMT {file.stem} ({kind.upper()})", _indicmt_pairs(records, kind))
            for kind in ("da", "mqm")
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{file}: every line needs src, translation, da_norm_score and mqm_norm_score"
        ) from error


def _indicmt_pairs(records: dict[int, Any], kind: str) -> list[Pair]:
    return [
        Pair(line, record["translation"], record["src"], float(record[f"{kind}_norm_score"]))
        for line, record in records.items()
    ]


def _lines(file: Path) -> list[str]:
    """Return a file's stripped lines, without the blank ones at its end."""
    lines = [line.strip() for line in read_lines(str(file))]
    while lines and not lines[-1]:
        lines.pop()
    if not lines:
        raise UserError(f"{file}: is empty")
    return lines
