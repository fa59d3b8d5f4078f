"""The four word-in-context formats: WiC, XL-WiC, MCL-WiC and AM2iCo."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Pair, Usage, checked_usage, whole_number
from xllexeme.datasets.files import located, read_cells, read_objects, read_rows

_LABELS = {"t": 1.0, "true": 1.0, "1": 1.0, "f": 0.0, "false": 0.0, "0": 0.0}
_INLINE = re.compile(r"(.*?)<word>(.*?)</word>(.*)", re.S)


def read_wic(file: Path) -> Iterator[Pair]:
    """Targets are token positions, and the labels are lines of a second file."""
    gold = _beside(file, file.name[: -len("data.txt")] + "gold.txt")
    rows, labels = read_cells(file), read_cells(gold)
    if len(rows) != len(labels):
        raise UserError(f"{gold}: has {len(labels)} labels for the {len(rows)} pairs of {file.name}")
    for (line, cells), (gold_line, label) in zip(rows, labels, strict=True):
        with located(gold, gold_line):
            sameness = _sameness(label[0])
        with located(file, line):
            word, _, positions, first, second = _columns(cells, 5)
            one, _, other = positions.partition("-")
            yield Pair(word, _token(first, one), _token(second, other), sameness)


def read_xl_wic(file: Path) -> Iterator[Pair]:
    for line, cells in read_cells(file):
        with located(file, line):
            word, _, start1, end1, start2, end2, first, second, label = _columns(cells, 9)
            usages = checked_usage(first, start1, end1), checked_usage(second, start2, end2)
            yield Pair(word, *usages, _sameness(label))


def read_mcl_wic(file: Path) -> Iterator[Pair]:
    name = file.with_suffix(".gold").name
    gold, labels = _beside(file, name, f"../../test-gold-data/{name}"), {}
    for line, item in read_objects(gold):
        with located(gold, line):
            labels[item["id"]] = _sameness(item["tag"])
    for line, item in read_objects(file):
        with located(file, line):
            if item["id"] not in labels:
                raise UserError(f"{gold.name} has no label for {item['id']!r}")
            yield Pair(item["lemma"], _mcl_usage(item, 1), _mcl_usage(item, 2), labels[item["id"]])


def read_am2ico(file: Path) -> Iterator[Pair]:
    for line, row in read_rows(file, ("context1", "context2", "label")):
        with located(file, line):
            text, start, end = english = _inline(row["context2"])
            yield Pair(text[start:end], _inline(row["context1"]), english, _sameness(row["label"]))


def _beside(file: Path, *names: str) -> Path:
    if found := next((path for name in names if (path := file.parent / name).is_file()), None):
        return found
    raise UserError(f"{file}: its labels, {names[0]}, are not beside it")


def _columns(cells: list[str], count: int) -> list[str]:
    if len(cells) != count:
        raise UserError(f"a labelled pair has {count} tab-separated columns, and this has {len(cells)}")
    return cells


def _sameness(label: object) -> float:
    if (sameness := _LABELS.get(str(label).strip().lower().removesuffix(".0"))) is None:
        raise UserError(f"the label must be T, F, 1 or 0, not {label!r}")
    return sameness


def _token(sentence: str, position: str) -> Usage:
    tokens, number = list(re.finditer(r"\S+", sentence)), whole_number(position)
    if not 0 <= number < len(tokens):
        raise UserError(f"there is no token {number} in {sentence[:40]!r}")
    return sentence, *tokens[number].span()


def _mcl_usage(item: dict[str, Any], side: int) -> Usage:
    sentence = item[f"sentence{side}"]
    if f"ranges{side}" not in item:
        return checked_usage(sentence, item[f"start{side}"], item[f"end{side}"])
    # A target in several parts is marked from its first part to its last.
    edges = [whole_number(edge) for edge in re.split("[-,]", item[f"ranges{side}"])]
    return checked_usage(sentence, min(edges), max(edges))


def _inline(context: str) -> Usage:
    if not (parts := _INLINE.fullmatch(context)):
        raise UserError(f"no <word>...</word> in {context[:40]!r}")
    left, word, right = parts.groups()
    # AM2iCo doubles the space before a target, which would give the target away.
    left = left.rstrip() + " " if left[-1:].isspace() else left
    return checked_usage(left + word + right, len(left), len(left) + len(word))
