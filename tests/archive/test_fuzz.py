"""Damaged files of every format and layout end as documents, rejections or skips, and never trip a parser."""

import random
import re
import traceback
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from tests.archive.made_files import FERRY, MILLER
from tests.archive.samples import as_bytes, jsonl, read_all, tarred, write, zipped
from tests.archive.test_copies import alto, conllu, page, tei
from tests.archive.test_document_limits import SOUND
from xllexeme.archive import reading as readers
from xllexeme.archive.formats.registry import FORMATS
from xllexeme.archive.kinds import kind_of

CASES = Path(__file__).parents[1] / "cases"
METS = """<mets xmlns:x="http://www.w3.org/1999/xlink"><dmdSec ID="d"><mods><originInfo>
<dateIssued>1850</dateIssued></originInfo></mods></dmdSec><fileSec><fileGrp><file ID="f">
<FLocat x:href="1.xml"/></file></fileGrp></fileSec><structMap TYPE="LOGICAL"><div TYPE="article" ID="a">
<fptr><area FILEID="f" BEGIN="b"/></fptr></div></structMap></mets>"""
MADE = SOUND | {
    "1950.zip": zipped({"a.txt": FERRY, "metadata.csv": "file,date\na,7 March 1850\n"}),
    "1950.tar": tarred({"mets.xml": METS, "1.xml": alto(FERRY)}),
    "issue.zip": zipped({"mets.xml": METS, "1.xml": alto(FERRY)}),
    "1950.page.xml": page(FERRY),
    "1950.tei": tei(FERRY, annotated=True),
    "1950.conllu": "# newdoc id = a\n" + conllu(FERRY),
    "1950.json": jsonl({"data": [{"id": 1, "date": "c. 44 BC", "text": f"<p>{FERRY}</p>"}]}),
    "1950.srt": f"1\n00:00:01,000 --> 00:00:02,000\n<i>{FERRY}</i>\n\n",
    "1950.ass": f"[Script Info]\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{{\\i1}}{FERRY}\n",
    "1950_play.txt": f"ANNA. {FERRY}\nBORIS. {MILLER}\n" * 3,
    "1950_tagged.txt": "The_DT ferry_NN left_VBD ._.\n",
    "front.md": f"---\ntitle: Ferry\ndate: 11 February 1711/12\n---\n{FERRY}\n",
    "mailbox.txt": f"From a@b Mon Mar  3 10:00:00 1997\nDate: 3 Mar 1997 10:00 +0100\n\n{FERRY}\n" * 2,
    "wrapped.txt": f'<doc id="1" date="XIXe siècle">\n{FERRY}\n</doc>\n' * 2,
    "factiva.txt": f"Storm\n7 words\n3 March 1991\nPost\n{FERRY}\nDocument POST000019910303e00001\n",
}
SAMPLES = {name: as_bytes(content) for name, content in MADE.items()} | {
    path.relative_to(CASES).as_posix(): path.read_bytes()
    for path in sorted(CASES.rglob("*.*"))
    # A damaged metadata table stops a run, unless it lies in a container.
    if path.is_file() and "metadata" not in path.name
}
# A reader takes any error for damage to its file. These are faults of the code, if the code is ours.
SLIPS = (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError, RuntimeError)
_PIECE = re.compile(rb'<[^<>]*>|"[^"]*"|\w+|.*\n')


def mutated(data, chance):
    start = chance.randrange(len(data))
    stop = start + chance.randrange(1, 20)
    pieces = list(_PIECE.finditer(data))
    if pieces and chance.random() < 0.5:
        # Whole tags, strings and words more often leave a file that still parses.
        start, stop = chance.choice(pieces).span()
        return (
            data[:start] + chance.choice([b"", b'""', "²".encode(), chance.choice(pieces)[0]]) + data[stop:]
        )
    middle = chance.choice([b"", chance.randbytes(stop - start), data[start:stop] * 50, b"9" * 30, b"-1"])
    return data[:start] if chance.random() < 0.2 else data[:start] + middle + data[stop:]


def with_a_mutated_part(data, chance):
    package = zipfile.ZipFile(BytesIO(data))
    parts = {name: package.read(name) for name in package.namelist()}
    name = chance.choice([name for name in parts if parts[name]])
    return zipped(parts | {name: mutated(parts[name], chance)})


def is_our_slip(error):
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    is_ours = trace.tb_frame.f_globals["__name__"].startswith("xllexeme.")
    is_meant = "raise " in traceback.extract_tb(trace)[0].line
    return is_ours and isinstance(error, SLIPS) and not (is_meant or isinstance(error, UnicodeError))


@pytest.fixture
def slips(monkeypatch):
    found = []
    as_rejection = readers.rejection

    def watched(file, error, place=""):
        if is_our_slip(error):
            found.append("".join(traceback.format_exception(error)[-2:]))
        return as_rejection(file, error, place)

    monkeypatch.setattr(readers, "rejection", watched)
    return found


def test_every_format_has_a_sample():
    assert {kind_of(name).format for name in SAMPLES} >= FORMATS.keys()


@pytest.mark.parametrize("rounds", [15, pytest.param(400, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", SAMPLES)
def test_every_damaged_file_is_accounted_for(tmp_path, slips, name, rounds):
    chance = random.Random(name)
    data = SAMPLES[name]
    damages = [mutated, with_a_mutated_part] if data.startswith(b"PK") else [mutated]
    for _ in range(rounds // 3 if name.endswith("pdf") else rounds):
        damaged = chance.choice(damages)(data, chance)
        result = read_all(write(tmp_path, {f"1950/{Path(name).name}": damaged, "1900.txt": FERRY}))
        assert len(result.documents) > 1 or result.rejections or result.skipped
        assert "io_error" not in result.kinds
        for document in result.documents:
            assert "".join([document.text, document.id, *document.metadata.values()]).encode()
            assert all(0 <= token.start < token.end <= len(document.text) for token in document.tokens or ())
    assert slips == []
