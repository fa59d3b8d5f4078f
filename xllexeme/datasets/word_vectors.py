"""Read and write word vectors in fastText's text format."""

import hashlib
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import orjson
import xxhash

from xllexeme.archive.io.streams import DECOMPRESSORS, text_lines
from xllexeme.archive.io.tables import opened
from xllexeme.common.errors import UserError, first_line

_LONGEST_LINE = 1 << 20


class VectorFile:
    """This holds a file's first `limit` words. Numbers are parsed only for the words that are asked for."""

    def __init__(self, path: str, limit: int = sys.maxsize) -> None:
        self.path = path
        self.width = 0
        self._numbers: dict[str, str] = {}
        with opened(path) as stream:
            if path.endswith(".bin"):
                raise UserError("this is fastText's binary format: give its text file, which ends in .vec")
            unpack = DECOMPRESSORS.get(path.rpartition(".")[2])
            self._read(text_lines(unpack(stream) if unpack else stream, "utf-8", _LONGEST_LINE), limit)
        self.words = list(self._numbers)
        self.rows = {word: row for row, word in enumerate(self.words)}

    def find(self, word: str) -> str | None:
        """Return the file's spelling of a word: as it is, in lower case or in title case."""
        word = unicodedata.normalize("NFC", word)
        return next((form for form in (word, word.lower(), word.title()) if form in self._numbers), None)

    def matrix(self, words: Sequence[str]) -> np.ndarray:
        """Return a float32 row for each of these words, which must be spelled as in the file."""
        if not words:
            return np.empty((0, self.width), np.float32)
        try:
            rows = np.loadtxt(map(self._numbers.__getitem__, words), np.float32, comments=None, ndmin=2)
        except ValueError as error:
            cause = first_line(error).partition(" at row")[0]
            raise UserError(f"{self.path}: a vector holds something else than numbers ({cause})") from error
        finite = np.isfinite(rows).all(1)
        if not finite.all():
            raise UserError(f"{self.path}: the vector of {words[int(finite.argmin())]!r} is not finite")
        return rows

    def digest(self) -> str:
        """Hash the whole file as it is stored, including the words past the limit."""
        with opened(self.path) as stream:
            return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()  # type: ignore[call-overload]

    def _read(self, lines: Iterable[str], limit: int) -> None:
        rows = _filled_lines(lines)
        first_number, first_row = next(rows, (0, ""))
        # The first line may state the number of words and their width.
        header = first_row.split()
        promised = 0
        if len(header) == 2 and all(map(str.isdecimal, header)):
            promised, self.width = map(int, header)
        elif first_row:
            rows = chain([(first_number, first_row)], rows)
        count = 0
        for line, row in islice(rows, limit):
            word, _, numbers = row.replace("\t", " ").partition(" ")
            # Counting is ten times as fast as splitting, which only a doubtful line needs.
            if not numbers or numbers.count(" ") + 1 != self.width:
                self._check_width(len(numbers.split()), line)
            self._numbers.setdefault(unicodedata.normalize("NFC", word), numbers)
            count += 1
        if not count:
            raise UserError("holds no word vectors")
        if count < min(promised, limit):
            raise UserError(
                f"it is cut short: its first line promises {promised:,} words, and it has {count:,}"
            )

    def _check_width(self, width: int, line: int) -> None:
        """Refuse a vector of another width than the file's. Without a header, the first one sets it."""
        self.width = self.width or width
        if width != self.width or not width:
            expected = f", and the file's width is {self.width}" if self.width else ""
            raise UserError(f"line {line} has a vector of width {width}{expected}")


def _filled_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if stripped := line.strip(" \t\n"):
            yield number, stripped


def check_widths(files: Sequence[VectorFile]) -> None:
    """Refuse files whose vectors differ in width, and so cannot be compared."""
    if len({file.width for file in files}) > 1:
        widths = " and ".join(f"{file.path} has width {file.width}" for file in files)
        raise UserError(f"both spaces need vectors of the same width, but {widths}")


def write_vectors(path: Path, words: Sequence[str], vectors: np.ndarray) -> None:
    """Write a new file with a header, and the numbers rounded to five decimals."""
    with path.open("xb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(words, np.ascontiguousarray(vectors.round(5)), strict=True):
            as_json = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)
            numbers = as_json.strip(b"[]").replace(b",", b" ")
            file.write(b"%s %s\n" % (word.encode(), numbers))


def normalised(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length one. A row of zeros stays as it is."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
