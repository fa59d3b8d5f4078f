"""Japanese texts typed in Aozora Bunko's way, without their readings, typists' notes and colophon."""

import re
import unicodedata

from xllexeme.archive.formats.plain.parts import Part

_KANJI = r"々〆〇ヶ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_KANA = r"[\u3041-\u30ff／″＼ 　]++"
# The same brackets quote titles in Chinese and Japanese. A reading is kana, and is set on what precedes it.
_READING = re.compile(rf"(?<=[{_KANJI}A-Za-zＡ-ｚ０-９〕］※])《{_KANA}》")
_JAPANESE = re.compile(r"[\u3041-\u30ff]|［＃")
_SAMPLE = 500
_MARKED_READING = re.compile(r"[｜|]([^｜|《》\n]{1,60}+)《[^《》\n]{1,100}+》")
_NOTE = re.compile(r"(※)?［＃((?:[^［］\n]|［[^［］\n]*+］){0,300}+)］")
_LEGEND = re.compile(r"^-{20,}+\n\s*+[【《]テキスト中に現れる記号について(?:.*\n){1,60}?-{20,}+$", re.M)
_COLOPHON = re.compile(r"^底本：", re.M)
_FIRST_PRINTED = re.compile(r"^初出：(?:.*\n){0,2}?.*?(\d{4})（", re.M)
_CODE_POINT = re.compile(r"U\+([\dA-F]{4,5})\b")
_JIS_CELL = re.compile(r"\b([12])-(\d\d?)-(\d\d?)\b|水準([12])-(\d\d?)-(\d\d?)")
# What Japanese printers set for a character that they lack.
_MISSING = "〓"


def without_annotations(part: Part) -> Part:
    """Return a part without annotations. Its date is the first printing's, and never the edition's."""
    text = part.text
    if text.isascii() or not _JAPANESE.search(text, 0, _SAMPLE):
        return part
    fields = {}
    if colophon := _COLOPHON.search(text):
        if printed := _FIRST_PRINTED.search(text, colophon.start()):
            fields["date"] = printed[1]
        text = text[: colophon.start()]
    text = _LEGEND.sub("", text, count=1)
    text = _READING.sub("", _MARKED_READING.sub(r"\1", text))
    return Part(_NOTE.sub(_described, text), fields | part.fields, part.id, part.written, part.use_path)


def _described(note: re.Match[str]) -> str:
    """Return the character that a note after `※` describes. Any other note is about the layout."""
    if not note[1]:
        return ""
    if code := _CODE_POINT.search(note[2]):
        character = chr(int(code[1], 16))
        return character if unicodedata.category(character)[0] != "C" else _MISSING
    if found := _JIS_CELL.search(note[2]):
        plane, row, cell = (int(group) for group in found.groups() if group)
        if row <= 94 and cell <= 94:
            prefix = b"\x8f" if plane == 2 else b""
            character = (prefix + bytes((0xA0 + row, 0xA0 + cell))).decode("euc_jis_2004", errors="ignore")
            return character or _MISSING
    return _MISSING
