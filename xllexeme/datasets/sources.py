"""Reads annotated data from paths, each file in the format that it turns out to have."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.datasets import semcor, wic, wug
from xllexeme.datasets.examples import Pair, TaggedWord
from xllexeme.datasets.finding import files_under, matching_paths

FORMATS = "WiC, XL-WiC, MCL-WiC, AM2iCo, SemCor or WUG"
_HEAD_BYTES = 1 << 14
# A row of XL-WiC: a word, its part of speech and four offsets.
_FOUR_OFFSETS = re.compile(rb'(?m)^[^\t\n]*\t[^\t\n]*(\t[" ]*[\d.]+[" ]*){4}\t')
Reader = Callable[[Path], Iterable[Pair | TaggedWord]]


class Annotations(NamedTuple):
    """The judged pairs and the tagged words of one file."""

    pairs: list[Pair]
    words: list[TaggedWord]


def read_sources(patterns: Iterable[str]) -> list[Annotations]:
    """Return the annotations of each file that the paths or wildcards lead to."""
    found: list[Annotations] = []
    for pattern in patterns:
        with matching_paths(pattern) as paths:
            for path in paths:
                found += read_annotations(path)
    return found


def read_annotations(path: Path) -> Iterator[Annotations]:
    """Yield the annotations of a file, or of each file in a folder. A test split is read only if named."""
    total = 0
    for file, reader in _readers(path).items():
        examples = list(reader(file))
        total += len(examples)
        pairs = [example for example in examples if isinstance(example, Pair)]
        words = [example for example in examples if isinstance(example, TaggedWord)]
        yield Annotations(pairs, words)
    if not total:
        raise UserError(f"{path}: holds no annotations in the formats of {FORMATS}")


def _readers(path: Path) -> dict[Path, Reader]:
    """Return the files to read at a path, each with the reader of its format."""
    is_folder = path.is_dir()
    readers = {}
    tests = []
    for file in files_under(path) if is_folder else [path]:
        reader = _reader(file)
        if reader is None:
            continue
        if is_folder and file.name.lower().startswith("test"):
            tests.append(file)
        else:
            readers[file] = reader
    if tests:
        log.info("%s: left out %d test files, such as %s", path, len(tests), tests[0].name)
    return readers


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
