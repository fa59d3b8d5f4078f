"""Which field holds a row's text, and what of it its author wrote."""

import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.archive.samples import jsonl, read_all, write
from tests.archive.test_records import parquet
from tests.corpus import ROOT
from xllexeme.archive.formats.records import hash_record
from xllexeme.common.errors import UserError
from xllexeme.datasets.wug import read_uses

CASES = ROOT / "tests/cases"
PROSE = "The ferry left the harbour before dawn."


@pytest.fixture
def text_of(reading):
    def read_row(fields, **settings):
        (document,) = reading({"a.jsonl": jsonl({"date": 1850} | fields)}, **settings).documents
        return document.text

    return read_row


def test_the_prose_is_the_text():
    result = read_all(CASES / "wrong-text-field")
    assert result.texts == [
        "The ferry shall sail twice a day in summer.",
        "The bridge over the river needs a new coat of paint.",
        "The mill stood still.\n\nThe miller slept.",
        "Bread & jam.",
    ]
    assert result.documents[0].fields.text == ("abstract", "article")


@pytest.mark.parametrize(
    "fields",
    [
        {"body": "House of Commons", "speech": PROSE},
        {"sentence": "five years", "report": PROSE, "title": "The Crown against the ferryman of Hull."},
        {"text": "letters/001.txt", "content": PROSE},
        {"content": "https://example.org/a", "message": PROSE},
        {"body": "", "selftext": PROSE},
        {"title": "Ferry times", "selftext": PROSE},
        {"text": PROSE[:20], "full_text": PROSE},
        {"content": {"rendered": f"<p>{PROSE}</p>\n", "protected": False}},
        {"body_text": [{"section": "Of ferries", "text": PROSE, "cite_spans": []}]},
        {"text": ["The ferry left ", {"type": "bold", "text": "the harbour"}, " before dawn."]},
        {"text": "[The ferry](https://example.org/a_(b)) left the harbour before dawn.![map](/m.png)"},
    ],
    ids=range(11),
)
def test_prose_is_found_in_other_layouts(text_of, fields):
    assert text_of(fields) == PROSE


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "ok", "context": PROSE},
        {"sentence": "Yes.", "previous": PROSE},
        {"content": "Ferry times", "title": PROSE, "note": PROSE},
        {"text": "He paused and then...", "lang": "en"},
        {"text": "The [deleted] line [sic](see above): a < b &c."},
    ],
    ids=range(5),
)
def test_a_text_that_only_resembles_a_fault_stays(text_of, fields):
    assert text_of(fields) == next(iter(fields.values()))


def test_a_named_field_is_the_text_whatever_it_holds(text_of):
    assert text_of({"article": "17", "abstract": PROSE}, text_field="article") == "17"


def test_rival_columns_of_prose_are_named(reading):
    (rejection,) = reading({"a.csv": f"date,article,question,answer\n1850,17,{PROSE},{PROSE}\n"}).rejections
    assert rejection.kind == "no_text_field" and "among question, answer" in rejection.reason


def test_reddits_entities_links_and_notices_are_not_text():
    result = read_all(CASES / "reddit-entities-urls")
    assert result.texts == ["> the ferry is late\n\nBread & jam, see this."]
    assert (result.skipped, result.rejections) == ({"deleted": 2}, [])
    first = json.loads((CASES / "reddit-entities-urls/RC_sample.jsonl").read_text().splitlines()[0])
    assert result.documents[0].record == hash_record(first)


def test_a_tweet_has_its_full_text():
    result = read_all(CASES / "tweet-truncated-text")
    assert result.texts[0] == "We walked along the canal until the lanterns were lit over the harbour."
    assert result.dates == ["2018-03-06", "2021-04-08"]


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"text": "RT @ann: The ferry left the harb…", "retweeted_status": {"full_text": PROSE}}, PROSE),
        ({"text": "The ferry left the harb… https://t.co/a", "note_tweet": {"text": PROSE}}, PROSE),
        ({"text": "The ferry left the harb… https://t.co/a", "truncated": True}, "The ferry left the"),
        ({"content": "The ferry left the harb… [+812 chars]"}, "The ferry left the"),
    ],
    ids=range(4),
)
def test_a_cut_text_is_whole_or_loses_its_scrap(text_of, fields, text):
    assert text_of(fields) == text


def test_a_lines_list_is_read_as_records():
    result = read_all(CASES / "json-list-of-records")
    assert (result.ids, result.dates) == (["1", "2"], ["2021-04-08", "2021-04-09"])
    (rejection,) = result.rejections
    assert "versions.created" in rejection.reason


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("versions.created", "2007-04-02"),
        ("versions.0.created", "2007-04-02"),
        ("versions[1].created", "2012-07-24"),
    ],
)
def test_a_field_inside_a_list_can_be_named(name, date):
    assert read_all(CASES / "json-list-of-records/papers.jsonl", date_field=name).dates == [date]


POSTS = [{"id": "a", "created": "1850-03-07", "text": "x"}, {"id": "b", "created": "1950-03-07", "text": "y"}]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "value",
    [
        {"users": [{"name": "Ann"}], "date": "2024", "data": POSTS, "includes": {"tweets": POSTS[:1]}},
        {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": post} for post in POSTS]}},
        {"hits": {"hits": [{"_score": 1, "_source": post} for post in POSTS]}},
        {
            "days": [
                {"date": post["created"], "speeches": [{"id": post["id"], "text": post["text"]}]}
                for post in POSTS
            ]
        },
        {"content": [{"id": post["id"], "date": post["created"], "text": post["text"]} for post in POSTS]},
    ],
    ids=range(5),
)
def test_wrapped_records_are_found(reading, name, value):
    result = reading({name: json.dumps(value)})
    assert (result.ids, result.dates, result.texts) == (["a", "b"], ["1850-03-07", "1950-03-07"], ["x", "y"])


@pytest.mark.parametrize("field", ["said", "turns.said"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_listed_records_share_their_rows_fields_but_not_its_id(reading, name, field):
    row = {"id": "s", "date": "1850", "house": "Lords", "turns": [{"said": "x"}, {"said": "y"}]}
    content = jsonl(row) if name == "a.jsonl" else parquet(pa.Table.from_pylist([row]))
    result = reading({name: content}, text_field=field)
    assert (result.texts, len(set(result.ids))) == (["x", "y"], 2)
    assert result.documents[1].metadata == {"date": "1850", "house": "Lords"}


def test_sparks_backslashes_are_not_text():
    result = read_all(CASES / "csv-backslash-quotes")
    assert result.texts == [
        'The miller said "no" and left.',
        'The mayor said "wait", and the crowd waited.',
        "The bell rang, and we left.",
    ]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r'"He said \"no\""', 'He said "no"'),
        (r'"A plank of 5\", in C:\oak and C:\\elm"', r'A plank of 5", in C:\oak and C:\elm'),
        ('"One,\nand \\"two\\"."', 'One,\nand "two".'),
        ('"Kept in C:\\"', "Kept in C:\\"),
        (r'"Type \""a for ä"', r"Type \"a for ä"),
    ],
)
def test_a_backslash_escapes_only_where_the_row_needs_it(reading, cell, text):
    assert reading({"a.csv": f'date,text\n1850,{cell}\n1950,"y"\n'}).texts == [text, "y"]


def test_a_span_that_cuts_through_words_is_rejected():
    result = read_all(CASES / "wug-span-off")
    assert (result.ids, result.kinds) == (["u1"], {"bad_span": 1})


@pytest.mark.parametrize(
    ("lemma", "context", "span", "is_kept"),
    [
        ("ferry", "The ferry sank.", "5:9", False),
        ("ferry", "The ferry sank.", "4:8", False),
        ("Haus", "Die Stadthäuser stehen.", "9:15", True),
        ("ferry_nn", "The ferryman sank.", "4:9", True),
        ("船", "那条船沉了", "2:3", True),
    ],
)
def test_a_span_may_mark_its_part_of_a_longer_word(reading, lemma, context, span, is_kept):
    table = f"lemma\tdate\tcontext\tindexes_target_token\n{lemma}\t1850\t{context}\t{span}\n"
    assert bool(reading({"uses.csv": table}).documents) == is_kept


@pytest.mark.parametrize(
    "value", [{"train": POSTS[:1], "test": POSTS[1:]}, {"p": POSTS[0], "q": POSTS[1], "n": {}}]
)
def test_no_group_of_records_is_passed_over(reading, value):
    assert reading({"a.json": json.dumps(value)}).ids == ["a", "b"]


def test_a_posts_hashtags_are_not_its_text(reading):
    row = {"date": 1850, "message": PROSE, "entities": {"hashtags": [{"text": "ferry"}]}}
    (rejection,) = reading({"a.jsonl": jsonl(row)}).rejections
    assert "among message" in rejection.reason


def test_the_labels_in_a_file_of_settings_are_not_documents(reading):
    settings = {"viewer": {"buttons": [{"text": "Next page"}]}}
    assert reading({"1850/viewer.json": json.dumps(settings), "1850/a.txt": "x"}).texts == ["x"]


@pytest.mark.parametrize(
    "table",
    [
        {"date": {"0": 1262304000000, "1": 2678400000}, "text": {"0": "x", "1": "y"}},
        {"date": ["2010-01-01", "1970-02-01"], "text": ["x", "y"]},
        {"columns": ["date", "text"], "index": [0, 1], "data": [[1262304000000, "x"], [2678400000, "y"]]},
    ],
    ids=["columns", "lists", "split"],
)
def test_a_table_that_is_saved_by_columns_has_a_document_a_row(reading, table):
    result = reading({"a.json": json.dumps(table)})
    assert (result.dates, result.texts) == (["2010-01-01", "1970-02-01"], ["x", "y"])


def test_a_number_is_not_the_text_beside_a_description(reading):
    (rejection,) = reading({"a.csv": f"date,article,description\n1850,17,{PROSE}\n"}).rejections
    assert rejection.kind == "no_text_field" and "description" in rejection.reason


NAMES = st.sampled_from(["text", "content", "date", "created", "year", "id", "data", "meta", "columns", "p"])
LEAVES = st.none() | st.integers() | st.floats(allow_nan=False) | st.text("a1 .<>&…²[") | st.just(PROSE)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner))


@given(st.dictionaries(NAMES, VALUES), st.sampled_from(["1850.json", "1850.jsonl"]))
def test_any_object_is_read_or_rejected_for_a_reason_of_ours(tmp_path_factory, value, name):
    result = read_all(write(tmp_path_factory.mktemp("any"), {name: json.dumps(value)}))
    assert "unreadable" not in result.kinds
    assert result.documents or result.rejections or result.skipped


def test_such_a_span_is_refused_in_annotated_data_too():
    with pytest.raises(UserError, match="line 3: the span 11:16 cuts through a word"):
        read_uses(CASES / "wug-span-off/data/ferry/uses.csv")
