"""The cases in XML, and the words that a run finds in a document."""

from pathlib import Path

from tests.archive.samples import read_all
from xllexeme.contexts.analysis import Analysis, analyse

CASES = Path(__file__).parent.parent / "cases"


def read_case(name, **settings):
    return read_all(CASES / name, **settings)


def words_by_sentence(document, language, **settings):
    _, sentences = analyse([document], language, Analysis(language=language, **settings))
    return sentences["words"].to_pylist()
