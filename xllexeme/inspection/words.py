"""The commonest words of some documents, found as a run finds them."""

from collections import Counter, defaultdict
from dataclasses import replace

import pyarrow.compute as pc

from xllexeme.archive.documents import Document
from xllexeme.contexts.analysis import Analysis, analyse
from xllexeme.inspection.tally import Lottery

_MOST_DOCUMENTS = 5000
_MOST_CHARACTERS = 500_000
_CHARACTERS_OF_EACH = 20_000
# Each language brings a dictionary that takes a moment to load.
_MOST_LANGUAGES = 2


class WordSample:
    """A word sample keeps the starts of some documents, chosen by lot."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._documents: Lottery[tuple[Document, str]] = Lottery(_MOST_DOCUMENTS)

    def add(self, document: Document, language: str) -> None:
        """Offer a document that is to be analysed in this language."""
        key = hash((document.record or 0, document.date.first_year))
        if self._documents.wants(key):
            self._documents.add(key, (_start_of(document), language))

    def count(self) -> Counter[str]:
        """Count the words of as many of the documents as can be analysed in a moment."""
        alike = defaultdict(list)
        languages: Counter[str] = Counter()
        for document, language in self._documents.winners().values():
            alike[language, document.tokens is None].append(document)
            languages[language] += len(document.text)
            if languages.total() > _MOST_CHARACTERS:
                break
        commonest = dict(languages.most_common(_MOST_LANGUAGES))
        counts: Counter[str] = Counter()
        for (language, _), documents in alike.items():
            if language in commonest:
                _, sentences = analyse(documents, language, self._analysis)
                counts.update(pc.list_flatten(sentences["words"]).to_pylist())
        return counts


def _start_of(document: Document) -> Document:
    if len(document.text) <= _CHARACTERS_OF_EACH:
        return document
    end = document.text.rfind(" ", _CHARACTERS_OF_EACH // 2, _CHARACTERS_OF_EACH)
    if end < 0:
        end = _CHARACTERS_OF_EACH
    start = replace(document, text=document.text[:end])
    if document.sentences is not None:
        start.sentences = [(first, min(last, end)) for first, last in document.sentences if first < end]
    if document.tokens is not None:
        start.tokens = [token for token in document.tokens if token.end <= end]
    return start
