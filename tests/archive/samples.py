"""Small archives made in code, and a way to read them whole."""

import io
import json
import tarfile
import zipfile
from collections import Counter
from typing import NamedTuple

from xllexeme.archive.documents import Document, Rejection
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.reading import PIECE_BYTES, read, split
from xllexeme.archive.skips import Skips


class Result(NamedTuple):
    documents: list[Document]
    rejections: list[Rejection]
    skipped: Counter[str]

    @property
    def texts(self):
        return [document.text for document in self.documents]

    @property
    def dates(self):
        return [document.date.label for document in self.documents]

    @property
    def ids(self):
        return [document.id for document in self.documents]

    @property
    def kinds(self):
        return Counter(rejection.kind for rejection in self.rejections)


def read_all(archive, piece_bytes=PIECE_BYTES, **settings):
    archive, options = str(archive), ReadOptions(**settings)
    skips = Skips()
    sources, rejections = list_sources(archive, options, skips=skips)
    pieces = [piece for source in sources for piece in split(archive, source, options, piece_bytes)]
    found = [item for piece in pieces for item in read(archive, piece, options, skips=skips)]
    return Result(
        [item for item in found if isinstance(item, Document)],
        rejections + [item for item in found if isinstance(item, Rejection)],
        skips.counts,
    )


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def workbook(*sheets):
    from openpyxl import Workbook

    book, buffer = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def marked_words(document):
    return [(document.text[token.start : token.end], token.lemma, token.pos) for token in document.tokens]


def sentences(document):
    return [document.text[start:end] for start, end in document.sentences]
