"""The rows of one file as documents: what JSON, Parquet and tables share."""

from collections.abc import Iterator, Sequence

from xllexeme.archive.documents import Document, Roles
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import posts
from xllexeme.archive.formats.records import Record, no_text_field
from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.date_columns import DateColumns
from xllexeme.archive.metadata.fields import Fields, roles
from xllexeme.archive.metadata.text_columns import weigh_texts
from xllexeme.archive.problems import rejection, skip

# A row without text is not rescued by what stands around its text.
_NO_SUBSTITUTE = frozenset(("context", "article", "speech", "sentence", "ocr"))
_MOST_SHAPES = 1024


class Rows:
    """Rows turn a file's records into documents, going by what the first records say of its columns."""

    def __init__(self, entry: Entry, sample: Sequence[Fields], has_dates: bool = False) -> None:
        self._entry = entry
        self._options = entry.options
        self._dates = DateColumns(sample, entry.options)
        found = roles(dict.fromkeys(name for fields in sample for name in fields), entry.options)
        # Where other rows have dates, export-2023.jsonl must not date the odd one out.
        self._use_path = not (has_dates or found.date or self._dates.unknown)
        self._labels, self._prose = weigh_texts(() if entry.options.text_field else found.text, sample)
        self._shapes: dict[tuple[str, ...], Roles] = {}

    def documents(self, records: Sequence[Record], place: str) -> Iterator[Found]:
        """Yield the documents of the records that one line or row holds."""
        for number, record in enumerate(records, 1):
            yield self.document(record, f"{place} item {number}" if record.is_listed else place)

    def document(self, record: Record, place: str) -> Found:
        """Return a record as a document, taking its text and id out of its fields."""
        fields = record.fields
        found = self._roles(fields)
        if not found.text:
            problem = no_text_field([fields], self._prose)
            return rejection(self._entry.path, problem, place)._replace(record=record.hash)
        if len(found.text) > 1:
            found = found._replace(text=_first(_fullest(found.text, fields), found.text))
        text = fields.pop(found.text[0])
        if posts.is_deleted(text):
            return skip(self._entry.path, "deleted", "posts that their site has deleted")
        text = posts.as_written(posts.uncut(text, fields))
        id = fields.pop(found.id[0]).strip() if found.id else ""
        metadata = {name: value for name, cell in fields.items() if (value := cell.strip())}
        made = self._dated(text, metadata, found.date, id, place, record.hash)
        if isinstance(made, Document):
            made.whole = record.whole
            made.whole_id = record.whole_id
            dating = made.date_source.removeprefix("field ")
            made.fields = found._replace(date=_first(dating, found.date)) if len(found.date) > 1 else found
        return made

    def _roles(self, fields: Fields) -> Roles:
        shape = tuple(fields)
        if known := self._shapes.get(shape):
            return known
        found = roles(shape, self._options)
        texts = [name for name in found.text if name not in self._labels]
        if not texts and len(self._prose) == 1:
            texts = [name for name in self._prose if name in fields and name not in found.id]
        if texts:
            texts += [name for name in found.text if name in self._labels]
        dates = (*found.date, *(name for name in self._dates.unknown if name in fields))
        found = Roles(tuple(texts), dates, found.id)
        if len(self._shapes) < _MOST_SHAPES:
            self._shapes[shape] = found
        return found

    def _dated(
        self, text: str, fields: Fields, names: Sequence[str], id: str, place: str, hash: int
    ) -> Found:
        """Return the document of a row whose fields `names` may hold dates."""
        columns = self._dates
        if not names and not fields.keys() <= columns.filled:
            # The first rows said nothing of some of this row's fields.
            columns = DateColumns([fields], self._options)
        rewritten = columns.rewritten(fields) if columns.has_numbers else {}
        readable = fields | rewritten if rewritten else fields
        guess = columns.guess and columns.guess_for(fields, names)
        made = self._entry.document(
            text,
            readable,
            id=id,
            place=place,
            # As a header, a guess counts for less than a metadata table.
            header={"date": readable[guess]} if guess else None,
            date_source=f"field {guess}" if guess else "",
            use_path=self._use_path and not (names or columns.unknown),
            record=hash,
        )
        if isinstance(made, Document):
            if guess and made.metadata["date"] is readable[guess]:
                del made.metadata["date"]
            for name in rewritten:
                made.metadata[name] = fields[name]
            return made
        candidates = ", ".join(name for name in columns.unknown if name in fields)
        if candidates and made.kind in ("no_date", "bad_date"):
            return made._replace(reason=f"{made.reason} (fields that look like dates: {candidates[:200]})")
        return made


def _first(name: str, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(names, key=lambda other: other != name))


def _fullest(names: Sequence[str], fields: Fields) -> str:
    """Return the likeliest field of text, unless it is empty or only the start of another."""
    best = names[0]
    for name in names[1:]:
        is_continued = len(fields[name]) > len(fields[best]) and fields[name].startswith(fields[best].strip())
        if is_continued and plain(name) not in _NO_SUBSTITUTE:
            best = name
    return best
