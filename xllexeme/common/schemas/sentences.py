"""The table of sentences, from which every document can be restored."""

from xllexeme.common.schemas.layout import HASH, INT, INTS, TEXT, TEXTS, Column, Layout

_AROUND_TEXT = "`text`, and may lie outside it"
_NO_SENTENCES = "The document's file marks no sentences."
_NO_TOKENS = "The document's file marks no tokens."

SENTENCES = Layout(
    meaning="One row for each sentence, in the order of the part's documents. Joining `leading`, `text` and "
    "`trailing` over a document's rows gives its whole text. A forgotten document's rows stay, emptied.",
    delta=True,
    group_rows=1024,
    columns=(
        Column("document", HASH, "The `document` of its row in the documents table."),
        Column("offset", INT, "Where `text` starts.", offset_in="the document's text"),
        Column("sentence", HASH, "A hash of the sentence's reading, which is part of its vectors' key."),
        Column(
            "wording",
            HASH,
            "The hash by which repeated sentences are found and samples are drawn. It equals `sentence`, "
            "except in rows of 0.2.0 or earlier, where it is of the text with white space collapsed.",
        ),
        Column("text", TEXT, "The sentence as it stands in the document, for quoting."),
        Column(
            "words",
            TEXTS,
            "Its words as they are counted: lemmas or forms, as `--match` says. A part of speech is added as "
            "in `bank_NOUN`, and a language other than the store's as in `gift@de`.",
        ),
        Column("forms", TEXTS, "Each of `words` as it is written in `text`."),
        Column("starts", INTS, "Where each of `forms` starts.", offset_in="`text`"),
        Column(
            "reading",
            TEXT,
            "The sentence as the model gets it: on one line, without numbering and other layout, and in the "
            "spelling of `--spellings`.",
            null_when="It equals `text`.",
            added_later=True,
        ),
        Column(
            "reading_forms",
            TEXTS,
            "Each of `words` as it is written in the reading.",
            null_when="It equals `forms`.",
            added_later=True,
        ),
        Column(
            "reading_starts",
            INTS,
            "Where each of `words` starts in the reading.",
            null_when="It equals `starts`.",
            offset_in="the reading",
            added_later=True,
        ),
        Column(
            "leading",
            TEXT,
            "What stands between the previous sentence, or the start of the document, and `text`.",
            added_later=True,
        ),
        Column(
            "trailing",
            TEXT,
            "What follows `text` in a document's last sentence. It is empty in the others.",
            added_later=True,
        ),
        Column(
            "marked_starts",
            INTS,
            "The starts of the sentences that the file itself marks, each listed in the row where it begins. "
            "They are kept so that the document can be analysed again without its file.",
            null_when=_NO_SENTENCES,
            offset_in=_AROUND_TEXT,
            added_later=True,
        ),
        Column(
            "marked_ends",
            INTS,
            "The end of each of `marked_starts`.",
            null_when=_NO_SENTENCES,
            offset_in=_AROUND_TEXT,
            added_later=True,
        ),
        Column(
            "token_starts",
            INTS,
            "The starts of all tokens that the file itself marks, whether or not they are among `words`. "
            "They are listed and kept as `marked_starts` are.",
            null_when=_NO_TOKENS,
            offset_in=_AROUND_TEXT,
            added_later=True,
        ),
        Column(
            "token_ends",
            INTS,
            "The end of each of `token_starts`.",
            null_when=_NO_TOKENS,
            offset_in=_AROUND_TEXT,
            added_later=True,
        ),
        Column(
            "token_lemmas",
            TEXTS,
            "The file's lemma for each of those tokens, or an empty text.",
            null_when=_NO_TOKENS,
            added_later=True,
        ),
        Column(
            "token_tags",
            TEXTS,
            "The file's part of speech for each of those tokens, or an empty text. Tabs part several, where "
            "a row of 0.2.0 or earlier showed only that it was one of them.",
            null_when=_NO_TOKENS,
            added_later=True,
        ),
    ),
)
