import shutil

import pytest

from tests import annotated
from tests.annotated import judged_pairs, pairs_in, usage, write_table
from xllexeme.common.errors import UserError
from xllexeme.datasets.examples import Pair, TaggedWord
from xllexeme.datasets.sources import read_sources

WRITERS = {
    "wic": annotated.write_wic,
    "xl-wic": lambda folder: annotated.write_xl_wic(folder / "valid.txt"),
    "mcl-wic": annotated.write_mcl_wic,
    "am2ico": lambda folder: annotated.write_am2ico(folder / "dev.tsv"),
}


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("format", WRITERS)
def test_every_format_gives_the_same_pairs(tmp_path, format, windows):
    file = WRITERS[format](tmp_path)
    for saved in tmp_path.iterdir() if windows else ():
        saved.write_text(saved.read_text() + "\n\n", "utf-8-sig", newline="\r\n")
    assert pairs_in(file) == pairs_in(tmp_path) == [Pair(*pair) for pair in judged_pairs()]


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("wic", "4-1", "4-19", r"train.data.txt: line 1: there is no token 19"),
        ("xl-wic", "sky\t1", "sky\tmaybe", r"valid.txt: line 2: the label must be"),
        ("xl-wic", "\t11\t16\t", "\t11\t99\t", r"valid.txt: line 2: the span 11:99"),
        ("xl-wic", "sky\t1", "sky", r"valid.txt: line 2: a labelled pair has 9"),
        ("mcl-wic", '"start2": "11"', '"start2": "x"', r"dev.data: line 12: expected a whole number"),
        ("mcl-wic", '"end1"', '"stop1"', r"dev.data: line 2: has no field 'end1'"),
        ("mcl-wic", '"dev.1",', '"dev.1"', r"dev.data: line 14: not JSON"),
        ("am2ico", "</word> landed", " landed", r"dev.tsv: line 2: no <word>"),
    ],
)
def test_a_malformed_pair_is_reported_with_its_file_and_line(tmp_path, format, old, new, message):
    file = WRITERS[format](tmp_path)
    file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(UserError, match=message):
        pairs_in(file)


def test_a_tar_file_is_read_in_place_without_its_test_split(tmp_path):
    for name in ("dev.tsv", "test.tsv"):
        annotated.write_am2ico(tmp_path / "in" / "de" / name)
    write_table(
        tmp_path / "in" / "fi" / "dev.tsv", [["context1", "context2", "label"], ["<word>b</word>", "c", "T"]]
    )
    packed = shutil.make_archive(tmp_path / "data", "xztar", tmp_path / "in")
    assert len(pairs_in(f"{packed}/de")) == len(pairs_in(f"{packed}/*/test.tsv")) == 30
    with pytest.raises(UserError, match=f"^{packed}/fi/dev.tsv: line 2"):
        pairs_in(packed)


def test_judgments_are_averaged_and_undecided_ones_dropped(tmp_path):
    uses = [usage(text, "bank") for text in annotated.SENSES["bank"][0]]
    judgments = [["u0", "u1", 4], ["u1", "u0", "3.0"], ["u0", "u1", 0], ["u0", "u2", 1], ["u1", "u2", 0]]
    annotated.write_wug(tmp_path, "bank", uses[:1], uses[1:], judgments)
    assert pairs_in(tmp_path) == [Pair("bank", *uses[:2], 2.5 / 3), Pair("bank", uses[0], uses[2], 0)]
    annotated.write_wug(tmp_path, "bank", uses[:1], uses[1:], [*judgments, ["u0", "u9", 2]])
    with pytest.raises(UserError, match=r"judgments.csv: line 7: no use has the identifier 'u9'"):
        pairs_in(tmp_path)


def test_semcor_gives_each_tagged_word_its_span(tmp_path):
    (file,) = read_sources([str(annotated.write_semcor(tmp_path / "br-a01.xml"))])
    assert len(file.words) == 12
    assert file.words[3] == TaggedWord(
        usage("the carpenter saw a plane", "plane"), "plane", "1:01:00::", "01"
    )


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("word-in-context/wic", 5428 + 638),
        ("word-in-context/mcl_wic/test/crosslingual/test.en-ru.data", 1000),
        ("word-in-context/xl_wic/xlwic_wn_xlingual/danish_da", 852),
        ("word-in-context/am2ico/data.tar.xz/data/ka", 742),
    ],
)
def test_the_published_files(public_data, path, count):
    assert len(pairs_in(public_data / path)) == count
