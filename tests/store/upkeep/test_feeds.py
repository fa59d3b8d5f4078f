"""What was appended stays, once."""

import shutil

import pytest

from tests.corpus import assert_same, contents
from tests.store.upkeep.keeper import FLAGS, Keeper, held, put, row, tally, text

NIGHTS = [[f"{night}{letter}" for letter in "abcde"] for night in ("monday", "tuesday", "friday")]


@pytest.mark.parametrize("place", ["feed", "archive"])
def test_a_position_is_no_identity(keeper, place):
    feed = keeper.folder / place / "today.jsonl"
    for night, documents in zip(NIGHTS, (29, 34), strict=False):
        assert tally(keeper.append(put(feed, [row(word) for word in night]))) == [documents, 5, 0, 0]
    resent = [row(word) for word in ["new", *reversed(NIGHTS[1]), NIGHTS[0][0]]]
    assert tally(keeper.append(put(feed, resent))) == [35, 1, 0, 0]
    assert keeper.words() == sorted([*NIGHTS[0], *NIGHTS[1], "new"])


def test_the_nights_of_a_feed_in_the_archive_outlast_full_runs_and_new_settings(
    keeper, speaking_cli, one_pass_model, tmp_path
):
    feed = keeper.archive / "today.jsonl"
    nights = [[row(word, id=word) for word in night] for night in NIGHTS]
    for night in nights:
        keeper.append(put(feed, night))
    feed.touch()
    assert tally(keeper.extract()) == [39, 0, 0, 0]
    assert tally(keeper.do("run", feed, "--append", "--match", "form")) == [39, 0, 0, 0]

    rebuilt = Keeper(tmp_path, speaking_cli)
    shutil.copytree(keeper.archive, rebuilt.archive)
    put(rebuilt.archive / "earlier.jsonl", nights[0] + nights[1])
    rebuilt.do("run", rebuilt.archive, *FLAGS, "--match", "form", "--model", one_pass_model)
    assert_same(contents(keeper.store), contents(rebuilt.store))

    put(feed, nights[2][1:])
    assert tally(keeper.extract()) == [38, 0, 0, 1]


def test_a_full_run_that_meets_an_overwritten_feed_keeps_both_nights(keeper):
    feed = keeper.archive / "today.jsonl"
    keeper.append(put(feed, [row(word, id=word) for word in NIGHTS[0]]))
    put(feed, [row(word, id=word) for word in NIGHTS[1]])
    summary = keeper.extract()
    assert (tally(summary), held(summary)) == ([34, 5, 0, 0], ["today.jsonl"])
    assert tally(keeper.extract(None, "--confirm")) == [29, 0, 0, 5]


def test_a_document_that_comes_again_under_its_name_is_replaced(keeper):
    feed = keeper.folder / "feed"
    put(feed / "1990.txt", text("letter"))
    keeper.append(put(feed / "rows.jsonl", [row("first", id="a"), row("other", id="b")]).parent)
    put(feed / "1990.txt", text("corrected"))
    summary = keeper.append(put(feed / "rows.jsonl", [row("second", id="a")]).parent)
    assert (tally(summary), keeper.words()) == ([27, 0, 2, 0], ["corrected", "other", "second"])


def test_the_archive_is_not_doubled_through_a_link_or_a_copy(keeper):
    link = keeper.folder / "link"
    link.symlink_to(keeper.archive)
    copy = shutil.copytree(keeper.archive, keeper.folder / "copy")
    for location in (link, link / "texts0.jsonl", copy):
        assert tally(keeper.append(location)) == [24, 0, 0, 0]
    (keeper.archive / "texts0.jsonl").unlink()
    assert tally(keeper.extract(link)) == [20, 0, 0, 4]
    assert tally(keeper.append(copy)) == [24, 4, 0, 0]


def test_a_feed_that_is_filed_into_the_archive_counts_once(keeper):
    feed = put(keeper.folder / "feed" / "today.jsonl", [row(word) for word in NIGHTS[0]])
    keeper.append(feed)
    filed = feed.rename(keeper.archive / "monday.jsonl")
    assert tally(keeper.extract()) == [29, 0, 0, 0]
    filed.rename(keeper.archive / "week1.jsonl")
    assert tally(keeper.append(keeper.archive)) == [29, 0, 0, 0]
    assert tally(keeper.extract()) == [29, 0, 0, 0]


def test_a_wholly_rejected_feed_fails_and_a_night_keeps_the_last_ones_rejections(keeper):
    feed = keeper.folder / "feed" / "today.jsonl"
    undated = [{"id": name, "text": text(name)} for name in ("late", "lost")]
    keeper.append(put(feed, [row("monday"), *undated]))
    for content in ([{"text": "No date."}], "not JSON\n", ""):
        assert "could be read" in keeper.refuse("run", put(feed, content), "--append")
    assert len(keeper.append(put(feed, [row("tuesday"), {"text": "No date."}]))["rejected"]) == 3
    assert len(keeper.extract()["rejected"]) == 3
    summary = keeper.append(put(feed, [row("late", id="late"), {"text": "No date."}]))
    assert sorted(why["reason"][:13] for why in summary["rejected"]) == ["line 2: has n", "line 3 (lost)"]


def test_chosen_periods_grow_and_the_users_own_get_a_warning(keeper):
    feed = keeper.folder / "feed" / "today.jsonl"
    keeper.append(put(feed, [row("future", 2005)]))
    assert "1 new documents, dated 2005, are stored but lie in none of the periods" in keeper.said
    periods = keeper.extract(None, "--periods", "")["periods"]
    grown = keeper.append(put(feed, [row("later", 2026)]))["periods"]
    assert (list(grown)[:-1], sum(grown.values())) == (list(periods), 26)
    assert "none of the periods" not in keeper.said


def test_a_tagged_text_that_comes_again_with_another_date_is_another_document(keeper):
    feed = keeper.folder / "feed" / "today.conllu"
    for year, documents in ((1980, 25), (1990, 26)):
        word = "1\tplane\tplane\tNOUN\t_\t_\t0\troot\t_\t_"
        put(feed, f"# newdoc\n# date = {year}\n# text = plane\n{word}\n\n")
        assert tally(keeper.append(feed)) == [documents, 1, 0, 0]
