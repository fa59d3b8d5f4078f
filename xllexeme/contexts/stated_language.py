"""The language that a document states by itself, as in xml:lang, where its text bears that out."""

from xllexeme.archive.documents import Document
from xllexeme.common.errors import UserError
from xllexeme.contexts.dictionary import is_listed
from xllexeme.contexts.languages import has_lemmas, language_code
from xllexeme.contexts.segmenting import WORD, segmenter

_FIELD = "language"
# Undetermined, several, uncoded, and no language at all.
_NO_LANGUAGE = ("und", "mul", "mis", "zxx")
_SAMPLE_CHARACTERS = 2000
_NEARLY_ALL = 0.85
_MOST = 0.5


def other_language(document: Document, main: str) -> str | None:
    """Return the language that a document states and is written in, unless that is the `main` one.

    The field alone is not trusted: it may name the original of a translation, or a programming language.
    """
    name = document.metadata.get(_FIELD, "").strip()
    try:
        stated = language_code(name) if name else main
    except UserError:
        return None
    if stated == main or stated in _NO_LANGUAGE or not _is_written_in(document.text, stated, main):
        return None
    # Without its segmenter the document is rejected, and the run goes on.
    segmenter(stated)
    return stated


def _is_written_in(text: str, stated: str, main: str) -> bool:
    # A title page or a header may be in another language than the work.
    start = max(len(text) - _SAMPLE_CHARACTERS, 0) // 2
    written = WORD.findall(text[start : start + _SAMPLE_CHARACTERS])
    # Names and numbers are at home in any language.
    forms = [form.lower() for form in written if not (form.istitle() or form.isdecimal())]
    if not forms:
        return False
    in_main = _known_share(forms, main)
    if in_main >= _NEARLY_ALL:
        return False
    # Another dictionary takes seconds to load, and is seldom needed.
    if not has_lemmas(stated) or (has_lemmas(main) and in_main < _MOST):
        return in_main < _MOST
    return _known_share(forms, stated) > (in_main if has_lemmas(main) else _MOST)


def _known_share(forms: list[str], language: str) -> float:
    return sum(is_listed(form, language) for form in forms) / len(forms)
