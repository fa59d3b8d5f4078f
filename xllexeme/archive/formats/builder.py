"""A document's text, put together piece by piece while the offsets of its words and sentences are kept."""

from xllexeme.archive.documents import Token

SPACE = " "
LINE = "\n"
PARAGRAPH = "\n\n"
_WIDTH = {"": 0, SPACE: 1, LINE: 2, PARAGRAPH: 3}
_NO_LEMMA = ("", "_", "<unknown>", "@card@", "|", "--")


class Builder:
    """A builder joins pieces of text by the widest gap that was asked for between them."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.length = 0
        # What goes before the next piece; None holds two pieces together whatever space comes between.
        self.gap: str | None = None
        self.tokens: list[Token] = []
        self.sentences: list[tuple[int, int]] = []
        self.has_lemmas = False
        self._sentence_start: int | None = None

    def separate(self, gap: str) -> None:
        """Ask for at least this much space before the next piece."""
        if self.gap is not None and _WIDTH[gap] > _WIDTH[self.gap]:
            self.gap = gap

    def add(self, text: str) -> int:
        """Append a piece, and say where it starts."""
        start = self.length + len(self.gap or "")
        self.parts.append(self.gap + text if self.gap else text)
        self.length = start + len(text)
        self.gap = ""
        if self._sentence_start is None:
            self._sentence_start = start
        return start

    def last_character(self) -> str:
        """Return the character with which the text ends so far, if any."""
        return self.parts[-1][-1] if self.parts else ""

    def take_back(self, count: int) -> None:
        """Remove characters from the end of the last piece, which must hold no marked word."""
        piece = self.parts.pop()
        rest = piece[: len(piece) - count]
        kept = rest.rstrip()
        if kept:
            self.parts.append(kept)
        self.length -= len(piece) - len(kept)
        self.gap = rest[len(kept) :] if self.parts else None
        if self._sentence_start is not None and self._sentence_start >= self.length:
            self._sentence_start = None
        while self.sentences and self.sentences[-1][1] > self.length:
            start, _ = self.sentences.pop()
            if start < self.length:
                self.sentences.append((start, self.length))

    def mark(self, start: int, form: str, lemma: str, pos: str) -> None:
        """Note a word. One that the tagger did not know stands for itself."""
        if lemma in _NO_LEMMA:
            lemma = form
        else:
            self.has_lemmas = True
        self.tokens.append(Token(start, start + len(form), lemma, "" if pos == "_" else pos))

    def end_sentence(self) -> None:
        """Note the pieces since the last sentence as one, if there are any."""
        if self._sentence_start is not None:
            self.sentences.append((self._sentence_start, self.length))
            self._sentence_start = None

    def resume_sentence(self) -> None:
        """Let the sentence that has just been ended go on."""
        if self._sentence_start is None and self.sentences:
            self._sentence_start, _ = self.sentences.pop()

    def finish(self) -> str:
        """End the last sentence, and return the whole text."""
        self.end_sentence()
        return "".join(self.parts)
