"""Whether a document that was read can be analysed under a run's settings."""

from xllexeme.archive.documents import Document, Rejection
from xllexeme.common.errors import UserError
from xllexeme.contexts.analysis import Analysis


def language_or_rejection(document: Document, file: str, analysis: Analysis) -> str | Rejection:
    """Return the language in which to analyse a document of `file`, or why it cannot be analysed."""
    try:
        if document.tokens is None and analysis.needs_marks:
            raise UserError(
                "its file marks no parts of speech, which --match lemma-pos needs, "
                "as does a --pos that names no tag such as NOUN"
            )
        return analysis.language_of(document)
    except UserError as error:
        return Rejection(file, "language", f"{document.id}: {error}", document.id, document.record)
