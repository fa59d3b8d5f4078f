"""A tagger's output saved as text: `The_DT horse_NN`, `The/at horse/nn`, or a word a line."""

import re

_SAMPLE_WORDS = 200
_UPPER_TAG = r"[A-Z][A-Za-z\d$*+:@%.-]{0,11}+|[^\w\s]{1,4}+|-[LR][RS]B-"
_LOWER_TAG = r"[a-z][a-z\d$*+-]{0,11}+"
# Lower-case tags cannot be told from words but by knowing some, here Brown's and CLAWS's.
_KNOWN_TAG = re.compile(r"(?:nn|np|vb|vv|jj|rb|pp|at|dt|in|ii|cc|be)[a-z\d$]?(?:-[a-z]{2})?")
_CLITIC = re.compile(r"[ \xa0](?=(?:n['’]t|['’](?:s|m|d|re|ve|ll)|[.,;:!?)]++)(?!\S))|(?<=\() ", re.I)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_TAG_CELL = re.compile(r"[A-Z](?:[A-Z\d$*+:.|-]{1,11}[a-z.]{0,8})?|[A-Z][a-z]{1,8}[-\d][\w-]*")
_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]+){9}")


def without_word_tags(text: str, head: str) -> str:
    """Return a text without the tag after each word, if nearly all of its first words have one."""
    for separator in "_/|":
        if separator not in head or head.count(separator) * 2 < head.count(" "):
            continue
        mark = re.escape(separator)
        # A lemma may follow the tag.
        tagged = re.compile(rf"(\S+?){mark}({_UPPER_TAG}|{_LOWER_TAG})(?:{mark}[^\s{mark}]++)?")
        if _is_tagged(head.split()[:_SAMPLE_WORDS], tagged):
            return "\n".join(_untagged(line, tagged) for line in text.split("\n"))
    return text


def closed_up(text: str) -> str:
    """Return a text without the spaces that a tokeniser set before punctuation and in `did n't`."""
    return _CLITIC.sub("", text)


def _is_tagged(words: list[str], tagged: re.Pattern[str]) -> bool:
    words = [word for word in words if not word.startswith("<")]
    tags = [found[2] for word in words if (found := tagged.fullmatch(word))]
    known = sum(tag.isupper() or _KNOWN_TAG.fullmatch(tag) is not None for tag in tags)
    return len(tags) >= max(3, 0.8 * len(words)) and known >= 0.4 * len(tags)


def _untagged(line: str, tagged: re.Pattern[str]) -> str:
    words = (found[1] if (found := tagged.fullmatch(word)) else word for word in line.split())
    return closed_up(" ".join(_BRACKETS.get(word, word) for word in words))


def is_conllu(head: str) -> bool:
    """Return whether a text that begins so has the ten columns of CoNLL-U."""
    rows = [line for line in _whole_lines(head) if line[0] != "#"]
    return bool(rows) and all(map(_CONLLU_ROW.fullmatch, rows))


def is_vertical(head: str) -> bool:
    """Return whether a text that begins so has a word a line, and a column of parts of speech."""
    rows = [line.rstrip().split("\t") for line in _whole_lines(head) if line[0] not in "<#@"]
    words = [row for row in rows if len(row) > 1 and all(cell.count(" ") < 2 for cell in row[:5])]
    if len(words) < max(3, 0.9 * len(rows)):
        return False
    return (
        "\n<s>" in head
        or "\n<s " in head
        or any(
            _holds_tags([row[column] for row in words if column < len(row)], len(words))
            for column in range(1, 5)
        )
    )


def _holds_tags(cells: list[str], rows: int) -> bool:
    return sum(bool(_TAG_CELL.fullmatch(cell) or _KNOWN_TAG.fullmatch(cell)) for cell in cells) > 0.4 * rows


def _whole_lines(head: str) -> list[str]:
    lines = head.split("\n")
    # The last line of a long head may be cut anywhere.
    return [line for line in (lines[:-1] if len(lines) > 20 else lines) if line.strip()]
