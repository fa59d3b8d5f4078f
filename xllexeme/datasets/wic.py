"""The four word-in-context formats: WiC, XL-WiC, MCL-WiC and AM2iCo."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Pair, Usage, checked_usage, whole_number
from xllexeme.datasets.files import faults_at, read_cells, read_objects, read_rows
from xllexeme.datasets.finding import first_existing

_LABELS = {"t": 1.0, "true": 1.0, "1": 1.0, "f": 0.0, "false": 0.0, "0": 0.0}
_INLINE = re.compile(r"(.*?)<word>(.*?)</word>(.*)", re.S)


def read_wic(file: Path) -> Iterator[Pair]:
    """Yield WiC's pairs, whose targets are token positions and whose labels are lines of a second file."""
    gold = _labels_file(file, file.name[: -len("data.txt")] + "gold.txt")
    rows = read_cells(file)
    labels = read_cells(gold)
    if len(rows) != len(labels):
        raise UserError(f"{gold}: has {len(labels)} labels for the {len(rows)} pairs of {file.name}")
    for (line, cells), (gold_line, gold_cells) in zip(rows, labels, strict=True):
        with faults_at(gold, gold_line):
            sameness = _sameness(gold_cells[0])
        with faults_at(file, line):
            word, _, positions, text1, text2 = _columns(cells, 5)
            position1, _, position2 = positions.partition("-")
            yield Pair(word, _token_usage(text1, position1), _token_usage(text2, position2), sameness)


def read_xl_wic(file: Path) -> Iterator[Pair]:
    """Yield XL-WiC's pairs, each a row with its targets' offsets and its label."""
    for line, cells in read_cells(file):
        with faults_at(file, line):
            word, _, start1, end1, start2, end2, text1, text2, label = _columns(cells, 9)
            first = checked_usage(text1, start1, end1)
            second = checked_usage(text2, start2, end2)
            yield Pair(word, first, second, _sameness(label))


def read_mcl_wic(file: Path) -> Iterator[Pair]:
    """Yield MCL-WiC's pairs, which are JSON objects that a second file labels by id."""
    name = file.with_suffix(".gold").name
    gold = _labels_file(file, name, f"../../test-gold-data/{name}")
    labels = {}
    for line, item in read_objects(gold):
        with faults_at(gold, line):
            labels[item["id"]] = _sameness(item["tag"])
    for line, item in read_objects(file):
        with faults_at(file, line):
            if item["id"] not in labels:
                raise UserError(f"{gold.name} has no label for {item['id']!r}")
            yield Pair(item["lemma"], _mcl_usage(item, 1), _mcl_usage(item, 2), labels[item["id"]])


def read_am2ico(file: Path) -> Iterator[Pair]:
    """Yield AM2iCo's pairs, whose targets are marked in the text. The English target names the word."""
    for line, row in read_rows(file, ("context1", "context2", "label")):
        with faults_at(file, line):
            english = _inline_usage(row["context2"])
            other = _inline_usage(row["context1"])
            text, start, end = english
            yield Pair(text[start:end], other, english, _sameness(row["label"]))


def _labels_file(file: Path, *names: str) -> Path:
    found = first_existing(*(file.parent / name for name in names))
    if found is None:
        raise UserError(f"{file}: its labels, {names[0]}, are not beside it")
    return found


def _columns(cells: list[str], count: int) -> list[str]:
    if len(cells) != count:
        raise UserError(f"a labelled pair has {count} tab-separated columns, and this has {len(cells)}")
    return cells


def _sameness(label: object) -> float:
    text = str(label).strip().lower().removesuffix(".0")
    if text not in _LABELS:
        raise UserError(f"the label must be T, F, 1 or 0, not {label!r}")
    return _LABELS[text]


def _token_usage(sentence: str, position: str) -> Usage:
    tokens = list(re.finditer(r"\S+", sentence))
    number = whole_number(position)
    if not 0 <= number < len(tokens):
        raise UserError(f"there is no token {number} in {sentence[:40]!r}")
    start, end = tokens[number].span()
    return sentence, start, end


def _mcl_usage(item: dict[str, Any], side: int) -> Usage:
    sentence = item[f"sentence{side}"]
    if f"ranges{side}" not in item:
        return checked_usage(sentence, item[f"start{side}"], item[f"end{side}"])
    # A target in several parts is marked from its first part to its last.
    edges = [whole_number(edge) for edge in re.split("[-,]", item[f"ranges{side}"])]
    return checked_usage(sentence, min(edges), max(edges))


def _inline_usage(context: str) -> Usage:
    parts = _INLINE.fullmatch(context)
    if not parts:
        raise UserError(f"no <word>...</word> in {context[:40]!r}")
    left, word, right = parts.groups()
    # AM2iCo doubles the space before a target, which would give the target away.
    if left[-1:].isspace():
        left = left.rstrip() + " "
    return checked_usage(left + word + right, len(left), len(left) + len(word))
