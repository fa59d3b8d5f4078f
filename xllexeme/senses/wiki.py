"""The text of synsets' Wikipedia articles, from the user's files."""

import re
from collections import defaultdict
from collections.abc import Sequence

from xllexeme.archive.metadata.fields import TEXT
from xllexeme.common.errors import UserError
from xllexeme.contexts.sentences import sentence_spans
from xllexeme.senses.files import File, Record, cell
from xllexeme.senses.wordnet import WordNet

_SYNSET = ("synset", "sense", "sensekey", "offset", "synsetoffset")
# The mapping of Fernando and Stevenson (2012): offset, lemma, and page#title#score.
_MAPPED = re.compile(r"(\d+)\t[^\t]*\t\d+#(.*)#[^#]*")


def read_articles(paths: Sequence[str], encoding: str, wordnet: WordNet) -> dict[int, list[str]]:
    """Each synset's sentences. A row gives a synset its text or its title, or a title its text."""
    passages: dict[int, list[str]] = defaultdict(list)
    titles, texts = defaultdict(list), defaultdict(list)
    for path in paths:
        for number, row in enumerate(_rows(File(path, encoding)), 1):
            name, title, text = (cell(row, names) for names in (_SYNSET, ("title",), TEXT))
            title = title.replace("_", " ")
            if sum(map(bool, (name, title, text))) < 2:
                raise UserError(f"{path}: row {number} needs two of synset, title and text")
            if not name:
                texts[title].append(text)
            elif (synset := wordnet.find(name)) is None:
                raise UserError(
                    f"{path}: row {number}: {name[:40]!r} is no sense key or offset of this WordNet"
                )
            else:
                passages[synset] += filter(None, (title, text))
                titles[title].append(synset)
    if texts and not any(title in titles for title in texts):
        raise UserError("--wiki: no article's title is mapped to a synset: add a file of synsets and titles")
    for title, synsets in titles.items():
        for synset in synsets:
            passages[synset] += texts.get(title, ())
    return {
        synset: [text[start:end] for text in own for start, end in sentence_spans(text, "en")]
        for synset, own in passages.items()
    }


def _rows(file: File) -> list[Record]:
    if _MAPPED.fullmatch(file.head.lstrip().partition("\n")[0]):
        lines = (_MAPPED.fullmatch(line.strip()) for line in file.lines if line.strip())
        return [{"synset": found[1], "title": found[2]} if found else {} for found in lines]
    if not (rows := file.records((*_SYNSET, "title"), TEXT)):
        raise UserError(f"{file.path}: needs rows under a header with two of synset, title and text")
    return rows
