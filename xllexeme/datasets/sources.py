"""Paths to annotated data, each file read in the format that it turns out to have."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.datasets import semcor, wic, wug
from xllexeme.datasets.examples import Pair, TaggedWord
from xllexeme.datasets.files import files_under, matching

FORMATS = "WiC, XL-WiC, MCL-WiC, AM2iCo, SemCor or WUG"
_HEAD_BYTES = 1 << 14
_FOUR_OFFSETS = re.compile(rb'(?m)^[^\t\n]*\t[^\t\n]*(\t[" ]*[\d.]+[" ]*){4}\t')
Reader = Callable[[Path], Iterable[Pair | TaggedWord]]


class Annotations(NamedTuple):
    """What one file holds."""

    pairs: list[Pair]
    words: list[TaggedWord]


def read_sources(patterns: Iterable[str]) -> list[Annotations]:
    found = []
    for pattern in patterns:
        with matching(pattern) as paths:
            found += [annotations for path in paths for annotations in read_annotations(path)]
    return found


def read_annotations(path: Path) -> Iterator[Annotations]:
    """A file, or those of a folder. A test split is read only if it is named."""
    files = files_under(path) if path.is_dir() else [path]
    readers = {file: reader for file in files if (reader := _reader(file))}
    if tests := [file for file in readers if path.is_dir() and file.name.lower().startswith("test")]:
        log.info("%s: left out %d test files, such as %s", path, len(tests), tests[0].name)
    total = 0
    for file in (file for file in readers if file not in tests):
        examples = list(readers[file](file))
        total += len(examples)
        yield Annotations(
            [pair for pair in examples if isinstance(pair, Pair)],
            [word for word in examples if isinstance(word, TaggedWord)],
        )
    if not total:
        raise UserError(f"{path}: holds no annotations in the formats of {FORMATS}")


def _reader(file: Path) -> Reader | None:
    name = file.name.lower()
    if wug.is_table(file, "judgments"):
        return wug.read_wug
    if name.endswith("data.txt"):
        return wic.read_wic
    if name.endswith(".data"):
        return wic.read_mcl_wic
    if name.startswith("readme") or file.suffix.lower() not in (".csv", ".tsv", ".txt", ".xml"):
        return None
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    if b"<contextfile" in head:
        return semcor.read_semcor
    if b"<word>" in head:
        return wic.read_am2ico
    return wic.read_xl_wic if _FOUR_OFFSETS.search(head) else None
