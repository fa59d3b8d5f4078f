"""Each reader's speed on one core, in CPU time: `python -m benchmarks.archive.readers [--megabytes N]`.

The files are generated from a seed. If XLLEXEME_DATA is set, the public archives there are timed too.
"""

import argparse
import bz2
import gzip
import io
import json
import lzma
import os
import random
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.archive.documents import Document
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.reading import read, split

WORDS_A_SENTENCE = 20
SENTENCES_A_DOCUMENT = 15
Text = list[list[str]]
Files = dict[str, bytes]


class Pass(NamedTuple):
    """A pass over an archive takes so many CPU seconds, and finds so much."""

    seconds: float
    documents: int
    characters: int
    file_bytes: int


def make_texts(megabytes: float) -> list[Text]:
    """Make documents of about 2 kB, with words of Zipfian frequency."""
    generator = random.Random(0)
    vocabulary = [
        "".join(generator.choices("etaoinshrdlu", k=generator.randint(2, 9))) for _ in range(20_000)
    ]
    count = int(megabytes * 1e6 / 6.5)
    words = generator.choices(vocabulary, [1 / rank for rank in range(1, len(vocabulary) + 1)], k=count)
    sentences = [words[at : at + WORDS_A_SENTENCE] for at in range(0, count, WORDS_A_SENTENCE)]
    return [
        sentences[at : at + SENTENCES_A_DOCUMENT] for at in range(0, len(sentences), SENTENCES_A_DOCUMENT)
    ]


def plain_formats(texts: list[Text]) -> Iterator[tuple[str, Files]]:
    """Yield the name of each format of plain text, and the documents as its files."""
    rows = [
        {"id": str(n), "date": f"{1800 + n % 200}-03-07", "text": ". ".join(map(" ".join, text))}
        for n, text in enumerate(texts)
    ]
    files = {f"{row['date']}_{row['id']}.txt": row["text"].encode() for row in rows}
    lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
    parquet = io.BytesIO()
    zipped = io.BytesIO()
    tarred = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), parquet)
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as zip, tarfile.open(None, "w", tarred) as tar:
        for name, content in files.items():
            zip.writestr(name, content)
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    yield "text files", files
    yield "JSON Lines", {"a.jsonl": lines}
    yield "JSON Lines, zstd", {"a.jsonl.zst": pa.compress(lines, "zstd", asbytes=True)}
    yield "JSON Lines, gzip", {"a.jsonl.gz": gzip.compress(lines, 1)}
    yield "JSON Lines, xz", {"a.jsonl.xz": lzma.compress(lines, preset=0)}
    yield "JSON Lines, bzip2", {"a.jsonl.bz2": bz2.compress(lines)}
    yield "Parquet", {"a.parquet": parquet.getvalue()}
    for name, layout in (("CSV", '{id},{date},"{text}"\n'), ("TSV", "{id}\t{date}\t{text}\n")):
        table = [layout.format(id="id", date="date", text="text"), *(layout.format(**row) for row in rows)]
        yield name, {f"a.{name.lower()}": "".join(table).encode()}
    yield "text files in zip", {"a.zip": zipped.getvalue()}
    yield "text files in tar", {"a.tar": tarred.getvalue()}


def marked_formats(texts: list[Text]) -> Iterator[tuple[str, Files]]:
    """Yield the name of each format with markup or tags, and the documents as its files."""

    def spell(text: Text, sentence: str, word: str) -> str:
        spelt = []
        for forms in text:
            words = (word.format(form, number) for number, form in enumerate(forms, 1))
            spelt.append(sentence.format("".join(words)))
        return "".join(spelt)

    def pages(root: str, sentence: str, word: str) -> Files:
        """Put ten documents in a file, as on a newspaper's page."""
        files = {}
        for number, start in enumerate(range(0, len(texts), 10)):
            page = [line for text in texts[start : start + 10] for line in text]
            files[f"1850_p{number}.xml"] = root.format(spell(page, sentence, word)).encode()
        return files

    string = '<String ID="s{1}" HPOS="1715" VPOS="241" WIDTH="130" HEIGHT="27" CONTENT="{0}" WC="0.92"/><SP/>'
    line = '<TextLine><Coords points="1,2 3,4"/><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>'
    yield "TEI", pages("<TEI><text>{}</text></TEI>", "<p>{}</p>", "{} ")
    yield "ALTO", pages("<alto><TextBlock>{}</TextBlock></alto>", "<TextLine>{}</TextLine>", string)
    yield "PAGE", pages("<PcGts><TextRegion>{}</TextRegion></PcGts>", line, "{} ")
    for name, extension, start, sentence, word in (
        ("CoNLL-U", "conllu", "# newdoc\n", "{}\n", "{1}\t{0}\t{0}\tNOUN\t_\t_\t0\troot\t_\t_\n"),
        ("vertical", "vrt", "<text>\n", "<s>\n{}</s>\n", "{0}\tNN\t{0}\n"),
    ):
        yield name, {f"1850.{extension}": "".join(start + spell(t, sentence, word) for t in texts).encode()}
    sentences = [" ".join(sentence) for text in texts for sentence in text]
    usages = "".join(f"word\t1850\t{sentence}\t0:{len(sentence.split()[0])}\n" for sentence in sentences)
    yield "WUG", {"uses.csv": f"lemma\tdate\tcontext\tindexes_target_token\n{usages}".encode()}
    yield "SemEval", {"corpus1/corpus1.txt": "\n".join(sentences).encode()}


def read_archive(archive: str) -> Pass:
    """List and read an archive, and count what it gives."""
    options = ReadOptions()
    began = time.process_time()
    sources, _ = list_sources(archive, options)
    pieces = (piece for source in sources for piece in split(archive, source, options))
    found = (item for piece in pieces for item in read(archive, piece, options))
    lengths = [len(item.text) for item in found if isinstance(item, Document)]
    return Pass(
        time.process_time() - began, len(lengths), sum(lengths), sum(source.size for source in sources)
    )


def report(name: str, archive: Path, repeats: int) -> None:
    """Print the fastest of several passes over an archive as a row of a Markdown table."""
    seconds, documents, characters, size = min(read_archive(str(archive)) for _ in range(repeats))
    speeds = f"{size / seconds / 1e6:,.1f} | {characters / seconds / 1e6:,.1f}"
    print(f"| {name} | {documents:,} | {seconds:.2f} | {speeds} |", flush=True)


def main() -> None:
    """Time the generated archives, and then the public ones."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=20, help="of text in each generated archive")
    texts = make_texts(parser.parse_args().megabytes)
    print("| Archive | Documents | CPU seconds | MB of file a second | Million characters a second |")
    print("|---|--:|--:|--:|--:|")
    for formats in (plain_formats(texts), marked_formats(texts[: len(texts) // 4])):
        for name, files in formats:
            with tempfile.TemporaryDirectory() as folder:
                for path, content in files.items():
                    Path(folder, path).parent.mkdir(exist_ok=True)
                    Path(folder, path).write_bytes(content)
                report(name, Path(folder), repeats=3)
    data = os.environ.get("XLLEXEME_DATA")
    if data:
        for archive in sorted(Path(data).absolute().glob("archives/*/")):
            report(archive.name, archive, repeats=1)


if __name__ == "__main__":
    main()
