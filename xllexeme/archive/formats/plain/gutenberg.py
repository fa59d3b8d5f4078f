"""Project Gutenberg's books, without the licence around them and the notes of those who typed them."""

import re

from xllexeme.archive.formats.plain.parts import HEAD_LENGTH, Part
from xllexeme.archive.metadata.fields import Fields

# The last line of the header: today's, which may wrap, and that of the "small print" of the 1990s.
_START = re.compile(
    r"^[ \t]*+(?:\*{3} ?START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*\n]*+(?:\n[^*\n]++){1,3}?\*{3}(?=[ \t]*+$)|.*)"
    r"|\*+ ?END\W{0,3}THE SMALL PRINT.*|\*+ ?SMALL PRINT! ?Ver.*\*END\*.*)",
    re.I | re.M,
)
_END = re.compile(
    r"^[ \t]*+(?:\*{1,5} ?END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|(?:The )?End of (?:th(?:e|is) )?(?:Project Gutenberg(?:['’]s\b| e-?(?:text|book))|e-?(?:text|book) of)"
    r"|(?:Ende dieses|Fin (?:de|du)) Proje[ck]?t Gutenberg"
    r"|\*+ ?START\W{0,3}(?:THE )?(?:FULL LICENSE|SMALL PRINT))",
    re.I | re.M,
)
_NAMED = re.compile(r"G(?:UTENBERG|utenberg)")
_FIELD = re.compile(r"^(Title|Author|Translator|Language|Original publication): *(\S.*)", re.I | re.M)
_YEAR = re.compile(r"\b(?:1[4-9]|20)\d\d\b")
_CREDIT = re.compile(
    r"\A\W*(?:(?:produced|scanned|digiti[sz]ed|transcribed|proofread|typed)(?: and \w+)? (?:by|from)\b"
    r"|(?:this )?e-?(?:text|book)\b|this (?:file|text) was (?:produced|prepared)|credits:)"
    r"|project\s+gutenberg|distributed\s+proofread|https?://|www\.|\w@\w+\.\w",
    re.I,
)
_PARAGRAPH = re.compile(r"\s*+(.+(?:\n[ \t]*+\S.*)*+)")
_NOTE_NAME = (
    r"(?:(?:e-?text )?(?:transcriber|producer|redactor|preparer)['’]?s?['’]? (?:notes?|comments?|amendments)"
    r"|anmerkungen zur transkription|notes? (?:du transcripteur|de transcription|sur la transcription)"
    r"|notas? del? transcriptor)"
)
_BRACKETED = r"((?:[^\[\]]|\[[^\[\]]{0,200}\]){0,5000}+)\]"
_BRACKETED_NOTE = re.compile(rf"\[[ *_]?{_NOTE_NAME}{_BRACKETED}", re.I)
_NOTE = re.compile(rf"^(?:[ \t]*+\+[-=]+\+\n(?:[ |]*+\n)?)?[ \t|*_=]*+{_NOTE_NAME}\b(.*)", re.I | re.M)
_BOX = re.compile(r"(?:\n[ \t]*+[|+].*)++")
# The typist's label goes, and the caption or the note is the book's.
_LABELLED = re.compile(rf"\[(?:Illustration|Sidenote|Footnote)(?: \w{{1,4}}(?=:))?(?::|(?=\])){_BRACKETED}")
_WIDE_GAP = re.compile(r"\n(?:[ \t]*+\n){2}|\n[ \t]*+\*(?:[ \t]++\*){2,}")
# No note is longer than this, so more than this is never taken for one.
_LONGEST_NOTE = 3000


def books(text: str, head: str) -> list[Part]:
    """Return each book of a file, or none if the file is not Project Gutenberg's."""
    if not (_NAMED.search(head) or _NAMED.search(text, len(text) - HEAD_LENGTH)):
        return []
    parts: list[Part] = []
    position = 0
    while start := _START.search(text, position):
        end = _END.search(text, start.end())
        # A book that was released again may have its old header too.
        reach = min(start.end() + HEAD_LENGTH, end.start() if end else len(text))
        if again := _START.search(text, start.end(), reach):
            start = _START.match(text, again.start()) or again
        stop = end.start() if end else len(text)
        header = text[position : start.start()]
        body = text[start.end() : stop]
        # In some years the small print followed the book.
        if _is_small_print(start) and not end and not all(map(_is_small_print, _END.finditer(header))):
            break
        parts.append(_book(header, body))
        position = stop
    if not parts and (end := _END.search(text)):
        parts.append(_book("", text[: end.start()]))
    return parts


def _is_small_print(line: re.Match[str]) -> bool:
    return "SMALL PRINT" in line[0].upper()


def _book(header: str, body: str) -> Part:
    text = _BRACKETED_NOTE.sub("", body)
    text = _without_credits(_without_notes(_without_credits(text)))
    return Part(_LABELLED.sub(lambda found: found[1].strip(), text), _fields(header), written=body)


def _fields(header: str) -> Fields:
    """Return what the header says of the work. Its release date is that of the file."""
    fields = {name.lower(): value.strip() for name, value in _FIELD.findall(header)}
    years = set(_YEAR.findall(fields.pop("original publication", "")))
    if len(years) == 1:
        fields["date"] = years.pop()
    return fields


def _without_credits(text: str) -> str:
    position = 0
    while (paragraph := _PARAGRAPH.match(text, position)) and _is_credit(paragraph[1]):
        # In a text without blank lines, the first paragraph is the whole book.
        is_last = _PARAGRAPH.match(text, paragraph.end()) is None
        position = paragraph.start(1) + len(paragraph[1].partition("\n")[0]) if is_last else paragraph.end()
    return text[position:]


def _is_credit(paragraph: str) -> bool:
    return len(paragraph) < _LONGEST_NOTE / 3 and _CREDIT.search(paragraph) is not None


def _without_notes(text: str) -> str:
    kept = []
    position = 0
    while note := _NOTE.search(text, position):
        kept.append(text[position : note.start()])
        position = _note_end(text, note)
    return "".join([*kept, text[position:]])


def _note_end(text: str, note: re.Match[str]) -> int:
    """Return where a note ends: with its box, with the book, before a wide gap, or with its paragraph."""
    if box := _BOX.match(text, note.end()):
        return box.end()
    is_heading = not any(map(str.isalpha, note[1]))
    first = _PARAGRAPH.match(text, note.end() if is_heading else note.start())
    rest = len(text) - note.end()
    # A list of corrections may be long, but is a small part of its book.
    longest_list = max(min(len(text) / 10, 10 * _LONGEST_NOTE), min(2 * note.start(), _LONGEST_NOTE))
    if first is None or (is_heading and rest < longest_list):
        return len(text)
    gap = _WIDE_GAP.search(text, first.end(), note.end() + _LONGEST_NOTE) if is_heading else None
    # A gap with nothing after it is the end of the book, and not of a note that opens it.
    return gap.start() if gap and _PARAGRAPH.match(text, gap.end()) else first.end()
