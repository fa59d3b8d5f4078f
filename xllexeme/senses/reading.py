"""Marked sentences, in lines or in a table, and all-words XML, as targets."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from xllexeme.archive.formats.markup import each, name_of, text_of
from xllexeme.archive.metadata.fields import ID, TEXT, matching
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.senses.files import File, Record, cell
from xllexeme.senses.targets import MARK, POS, Target, as_target

_EXAMPLE = 'as in "a <t>plane</t> landed"'
_XML = re.compile(r"\s*<(\?xml|!|corpus\b)", re.IGNORECASE)
_LEADING_ID = re.compile(r"([^\s<]+)\t(.*)")
_OTHER_COLUMNS = (*ID, "lemma", "pos", "sense", "start", "end")
_NO_SPACE_BEFORE = {*",.;:?!)", "'s", "n't"}


class Input(NamedTuple):
    """A file's targets, with its language and the right senses by id, if it states them."""

    targets: list[Target]
    language: str | None
    answers: dict[str, list[str]]


def read_targets(path: str, encoding: str = "utf-8") -> Input:
    file = File(path, encoding)
    found = _all_words(file) if _XML.match(file.head) else _marked(file)
    if not found.targets:
        raise UserError(f"{path}: holds no word to tag: mark one in each sentence, {_EXAMPLE}")
    id, times = Counter(target.id for target in found.targets).most_common(1)[0]
    if times > 1:
        raise UserError(f"{path}: {times} words have the id {id!r}")
    return found


def unmark(marked: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without its marks, and the span of each marked word."""
    pieces = MARK.split(marked)
    if len(pieces) == 1 or [mark.lower() for mark in pieces[1::2]] != ["<t>", "</t>"] * (len(pieces) // 4):
        raise UserError(f"put each word to tag between <t> and </t>, {_EXAMPLE}")
    spans, offset = [], 0
    for number, piece in enumerate(pieces[::2]):
        if number % 2:
            spans.append((offset + len(piece) - len(piece.lstrip()), offset + len(piece.rstrip())))
        offset += len(piece)
    return "".join(pieces[::2]), spans


def _marked(file: File) -> Input:
    rows, found = file.records(TEXT, _OTHER_COLUMNS), Input([], None, {})
    for number, row in _lines(file) if rows is None else enumerate(rows, 1):
        try:
            targets = list(_targets(row, number))
        except UserError as error:
            raise UserError(f"{file.path}: {'row' if rows else 'line'} {number}: {error}") from None
        found.targets.extend(targets)
        if senses := row.get("sense", "").replace(";", " ").split():
            found.answers.update(dict.fromkeys((target.id for target in targets), senses))
    return found


def _lines(file: File) -> Iterator[tuple[int, Record]]:
    lines = [(number, line.strip()) for number, line in enumerate(file.lines, 1) if line.strip("\t ,;")]
    first = next((place for place, (_, line) in enumerate(lines) if MARK.search(line)), len(lines))
    if 0 < first < len(lines):
        log.warning(
            "%s: no word is marked above line %d, so that is taken as a title", file.path, lines[first][0]
        )
    have_ids = all(_LEADING_ID.fullmatch(line) for _, line in lines[first:])
    for number, line in lines[first:]:
        yield (
            number,
            dict(zip(("id", "text"), line.split("\t", 1), strict=True)) if have_ids else {"text": line},
        )


def _targets(row: Record, number: int) -> Iterator[Target]:
    if not (names := matching(row, TEXT)):
        raise UserError("needs a field named text")
    text, id = row[names[0]], cell(row, ID) or str(number)
    if cell(row, ("start",)) and not MARK.search(text):
        spans = [_stated_span(text, row)]
    else:
        text, spans = unmark(text)
    lemma, pos = row.get("lemma", "").strip() or None, row.get("pos", "").strip() or None
    if len(spans) > 1 and (lemma or pos or row.get("sense")):
        raise UserError("a row with a lemma, pos or sense may mark one word only")
    for place, span in enumerate(spans, 1):
        yield as_target((text, *span, lemma, pos, f"{id}.{place}" if len(spans) > 1 else id))


def _stated_span(text: str, row: Record) -> tuple[int, int]:
    try:
        start, end = (int(cell(row, (name,)).removesuffix(".0")) for name in ("start", "end"))
    except ValueError:
        raise UserError("start and end must be whole numbers") from None
    if (word := text[start:end]) != word.strip():
        raise UserError(
            f"start and end mark {word[:40]!r}: they count characters from 0, and end is exclusive"
        )
    return start, end


def _all_words(file: File) -> Input:
    root, targets = file.xml(), []
    for sentence in each(root, "sentence"):
        text, spans = "", []
        for token in each(sentence, "wf", "instance"):
            word = text_of(token).replace("_", " ").replace("``", '"').replace("''", '"')
            text += word if not text or word in _NO_SPACE_BEFORE else f" {word}"
            if name_of(token) == "instance":
                if not (word and token.get("id")):
                    raise UserError(
                        f"{file.path}: line {token.sourceline}: an instance needs an id and a word"
                    )
                spans.append((len(text) - len(word), len(text), token.attrib))
        for start, end, own in spans:
            targets.append(
                Target(text, start, end, own.get("lemma"), POS.get(own.get("pos", "").lower()), own["id"])
            )
    if not targets:
        raise UserError(f"{file.path}: has no <instance> in a <sentence>, so it is not all-words XML")
    return Input(targets, root.get("lang"), {})
