"""Sentences whose targets are marked, in plain lines or in a table."""

import re
from collections.abc import Iterator

from xllexeme.archive.metadata.fields import ID, TEXT, matching
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.senses.inputs.files import File, Record, cell
from xllexeme.senses.targets import MARK, Input, Target, as_target

EXAMPLE = 'as in "a <t>plane</t> landed"'
_LEADING_ID = re.compile(r"[^\s<]+\t.*")
_OTHER_COLUMNS = (*ID, "lemma", "pos", "sense", "start", "end")


def read_marked(file: File) -> Input:
    """Return the targets of each row or line, with the answers that a column `sense` gives."""
    rows = file.records(TEXT, _OTHER_COLUMNS)
    numbered = _lines(file) if rows is None else enumerate(rows, 1)
    targets = []
    answers = {}
    for number, row in numbered:
        try:
            of_row = list(_targets(row, number))
        except UserError as error:
            raise UserError(f"{file.path}: {'row' if rows else 'line'} {number}: {error}") from None
        targets += of_row
        senses = row.get("sense", "").replace(";", " ").split()
        if senses:
            for target in of_row:
                answers[target.id] = senses
    return Input(targets, None, answers)


def unmark(marked: str) -> tuple[str, list[tuple[int, int]]]:
    """Return the text without its marks, and the span of each marked word without spaces around it."""
    pieces = MARK.split(marked)
    texts = pieces[::2]
    marks = [mark.lower() for mark in pieces[1::2]]
    if not marks or marks != ["<t>", "</t>"] * (len(marks) // 2):
        raise UserError(f"put each word to tag between <t> and </t>, {EXAMPLE}")
    spans = []
    offset = 0
    for number, text in enumerate(texts):
        is_marked = number % 2 == 1
        if is_marked:
            leading_spaces = len(text) - len(text.lstrip())
            spans.append((offset + leading_spaces, offset + len(text.rstrip())))
        offset += len(text)
    return "".join(texts), spans


def _lines(file: File) -> Iterator[tuple[int, Record]]:
    """Yield each line from the first marked one as a record, after its number."""
    lines = {number: line.strip() for number, line in enumerate(file.lines, 1) if line.strip("\t ,;")}
    first = next((number for number, line in lines.items() if MARK.search(line)), None)
    if first is None:
        return
    if first > min(lines):
        log.warning("%s: no word is marked above line %d, so that is taken as a title", file.path, first)
    lines = {number: line for number, line in lines.items() if number >= first}
    have_ids = all(_LEADING_ID.fullmatch(line) for line in lines.values())
    for number, line in lines.items():
        if have_ids:
            identifier, text = line.split("\t", 1)
            yield number, {"id": identifier, "text": text}
        else:
            yield number, {"text": line}


def _targets(row: Record, number: int) -> Iterator[Target]:
    text_columns = matching(row, TEXT)
    if not text_columns:
        raise UserError("needs a field named text")
    text = row[text_columns[0]]
    row_id = cell(row, ID) or str(number)
    if cell(row, ("start",)) and not MARK.search(text):
        spans = [_stated_span(text, row)]
    else:
        text, spans = unmark(text)
    lemma = row.get("lemma", "").strip() or None
    pos = row.get("pos", "").strip() or None
    if len(spans) > 1 and (lemma or pos or row.get("sense")):
        raise UserError("a row with a lemma, pos or sense may mark one word only")
    for place, (start, end) in enumerate(spans, 1):
        target_id = f"{row_id}.{place}" if len(spans) > 1 else row_id
        yield as_target((text, start, end, lemma, pos, target_id))


def _stated_span(text: str, row: Record) -> tuple[int, int]:
    try:
        start = int(cell(row, ("start",)).removesuffix(".0"))
        end = int(cell(row, ("end",)).removesuffix(".0"))
    except ValueError:
        raise UserError("start and end must be whole numbers") from None
    word = text[start:end]
    if word != word.strip():
        raise UserError(
            f"start and end mark {word[:40]!r}: they count characters from 0, and end is exclusive"
        )
    return start, end
