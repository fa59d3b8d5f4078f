import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.senses.lexicon import key, synset
from xllexeme.senses.inputs.marked import unmark

XML = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en"><text id="d0"><sentence id="s0">
<instance id="t0" lemma="plane" pos="NOUN">Planes</instance><wf lemma="," pos=".">,</wf>
<instance id="t1" lemma="bank" pos="VERB">bank</instance>
<instance id="t2" lemma="bank" pos="NOUN">bank</instance>
<instance id="t3" lemma="blorp" pos="NOUN">blorp</instance>
</sentence></text></corpus>"""
MARKED = "a, <t>plane</t> landed"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", MARKED),
        ("a.txt", "\ufeffa, <T> plane </T> landed\r\n\r\n"),
        ("a.txt", f"My sentences\n\n1\t{MARKED}"),
        ("a.txt.gz", MARKED),
        ("a.csv", f'Text\n"{MARKED}"'),
        ("a.csv", f'"{MARKED}"'),
        ("a.txt", "Speech, start, <t>plane</t>"),
        ("a.csv", f"Sentences to tag\n\nID;Sentence;POS\n;;\n1;{MARKED};Noun\n"),
        ("a.tsv", "text\tstart\tend\na, plane landed\t3\t8"),
        ("a.jsonl", json.dumps({"id": 1, "Text": MARKED})),
        ("a.json", json.dumps([{"text": "a, plane landed", "start": 3, "end": 8}], indent=1)),
    ],
)
def test_every_way_to_save_a_sentence_gives_the_same_row(senses, tmp_path, name, content):
    (tmp_path / name).write_bytes(gzip.compress(content.encode()) if "gz" in name else content.encode())
    (row,) = senses("tag", tmp_path / name)
    assert (row["id"], row["word"], row["sense"]) == ("1", "plane", key("plane", "aircraft"))
    assert list(row) == ["id", "word", "sense", "gloss", "score", "code", "reason"]


def test_standard_input_with_several_marks(senses, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"<t>planes</t> <t>flew</t>\n\n<t>x</t>")))
    assert [(row["id"], bool(row["reason"])) for row in senses("tag", "-")] == [
        ("1.1", 0),
        ("1.2", 0),
        ("3", 1),
    ]


@given(st.lists(st.tuples(st.text("ab 😀<\n"), st.text("cé😀", min_size=1)), min_size=1))
def test_spans_cover_the_marked_words(parts):
    text, spans = unmark("".join(f"{gap}<t>{word} </t>" for gap, word in parts))
    assert [text[start:end] for start, end in spans] == [word for _, word in parts]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", b"", [], "holds no word to tag"),
        ("a.txt", b"<t>bank</t>\nbank", [], "line 2: put each word"),
        ("a.txt", b"<t>bank", [], "line 1: put each word"),
        ("a.txt", b"a <t> </t>", [], "line 1: the span"),
        ("a.txt", "<t>café</t>".encode("cp1252"), [], "--encoding"),
        ("a.csv", b"id,text\n7,<t>bank</t>\n7,<t>bank</t>", [], "2 words have the id '7'"),
        ("a.csv", b"text,pos\n<t>bank</t>,thing", [], "row 1: WordNet has no part of speech"),
        ("a.csv", b"id,phrase\n1,<t>bank</t>", [], "needs a header with a column named text"),
        ("a.csv", b"1,<t>bank</t>", [], "needs a header"),
        ("a.csv", b"text,start,end\nthe banks,3,8", [], "mark ' bank'"),
        ("a.jsonl", b'# Note\n{"text": "<t>bank</t>"}', [], "line 1 is not valid JSON"),
        ("a.csv", b"text,start,end\nbank,0,9", [], "outside its text"),
        ("a.jsonl", b'{"text": "<t>bank</t>"}\n{"text', [], "not valid JSON"),
        ("a.xml", XML[:200].encode(), [], "not sound XML"),
        ("a.xml", b"<corpus/>", [], "not all-words XML"),
        ("a.txt", b"<t>bank</t>", ["--method", "grap"], "did you mean graph"),
        ("a.txt", b"<t>bank</t>", ["--method", "paper"], "need --vectors"),
        ("a.txt", b"<t>bank</t>", ["--vectors", "x"], "need bags in --method"),
        ("a.txt", b"<t>bank</t>", ["--method", "bags", "--vectors", __file__], "word2vec's text format"),
        ("a.txt", b"<t>bank</t>", ["--language", "it"], "no wordnet of Italian"),
        ("a.txt", b"<t>bank</t>", ["--wordnet", "nowhere"], "no such folder"),
    ],
)
def test_bad_input_gets_one_line(senses, tmp_path, name, content, options, message):
    (tmp_path / name).write_bytes(content)
    assert message in senses("tag", tmp_path / name, *options)


def test_all_words_xml_is_tagged_and_scored(senses, tmp_path):
    (file := tmp_path / "set.data.xml").write_text(XML)
    expected = [key("plane", "aircraft"), key("bank", "tilt"), key("bank", "lender"), None]
    assert [(row["id"], row["sense"]) for row in senses("tag", file)] == [
        (f"t{n}", s) for n, s in enumerate(expected)
    ]
    assert "give --gold" in senses("evaluate", file)
    answers = f"t0 {key('plane', 'tool')} {expected[0]}\r\nt1 {synset('tilt')}\n\nt2 {key('bank', 'shore')}\n"
    (gold := tmp_path / "set.gold.key.txt").write_text(f"{answers}t3 {synset('land')}")
    everything, nouns, verbs = senses("evaluate", tmp_path)
    assert list(everything.values()) == ["all", 4, 3, 66.67, 50, 57.14, 57.14]
    assert (nouns["f1"], verbs["f1"]) == (40, 100)
    for line, message in (
        (f"t9 {expected[0]}", "no word with the id 't9'"),
        ("t3 a%1:00:00::", "is no sense"),
    ):
        gold.write_text(answers + line)
        assert message in senses("evaluate", file)


def test_the_xml_names_its_language_and_the_synset_decides_there(senses, tmp_path):
    sentence = '<sentence><instance id="t0">avions</instance></sentence>'
    (file := tmp_path / "fr.xml").write_text(f'<corpus lang="fr">{sentence}</corpus>')
    (gold := tmp_path / "answers.csv").write_text(f"id,sense\nt0,{key('plane', 'aircraft')}")
    assert senses("evaluate", file, "--gold", gold)[0]["f1"] == 100
