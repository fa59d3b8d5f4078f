"""Each look-alike gets its flag, and a real change gets none."""

import numpy as np
import pytest

from xllexeme.change.lookalikes import Suspect
from xllexeme.change.scores import WordChange
from xllexeme.change.style import is_mere_style
from xllexeme.change.traits import PairTraits, Traits, company
from xllexeme.contexts.misreadings import broken_word_test, possible_originals

ROWS = np.arange(120)
LATER = ROWS >= 60
NEW = ROWS >= 85
VARIED = np.array([f"word{row % 20}" for row in ROWS], object)


def flag(moved=NEW, twins=None, units=ROWS, **traits):
    vectors = np.eye(16)[moved.astype(int)] + 0.05 * np.random.default_rng(0).standard_normal((120, 16))
    plain = {"form": np.full(120, "medium", object), "before": VARIED, "after": VARIED[::-1], "passage": ROWS}
    traits = Traits(**plain | {"capital": ROWS < 0} | traits)
    suspect = Suspect(WordChange(vectors, LATER.astype(int), units), traits, PairTraits(("old", "new"), True))
    return suspect.flag(twins or {}, broken_word_test("en"))


def where(rows, value, otherwise=VARIED):
    return np.where(rows, value, otherwise).astype(object)


CAUSES = {
    "name": (lambda rows: {"capital": rows}, "capitalised"),
    "phrase": (lambda rows: {"after": where(rows, "wave")}, "in “medium wave”"),
    "boilerplate": (lambda rows: {"passage": np.where(rows, -1 - ROWS % 3, ROWS)}, "in repeated passages"),
    "document": (lambda rows: {"units": np.where(rows, -1, ROWS)}, "from one document"),
}


@pytest.mark.parametrize("kind", CAUSES)
def test_a_cause_is_named_only_if_the_shift_goes_with_it(kind):
    traits, words = CAUSES[kind]
    assert flag(**traits(NEW)) == (kind, f"{words} in 0% of old and 58% of new")
    assert flag(**traits(LATER & ~NEW)).flag is None


def test_forms_are_a_cause_unless_one_form_changed_too():
    assert flag(form=where(NEW, "media", "medium")).flag == "forms"
    assert flag(form=where(np.where(LATER, ROWS % 5 > 0, ROWS % 5 == 0), "media", "medium")).flag is None


def test_a_phrase_that_fills_a_period_is_a_cause_though_the_rest_moved_too():
    assert flag(LATER, before=where(ROWS >= 75, "year")).flag == "phrase"
    assert flag(LATER, before=where(ROWS >= 75, "the"), after=where(ROWS >= 75, "of")).flag is None


def test_an_article_is_no_phrase():
    assert flag(before=where(NEW, "the")).flag is None


def test_ocr_debris():
    broken = flag(form=np.full(120, "gress", object), before=where(NEW, "con"))
    assert broken == ("ocr", "a piece of a broken word in 0% of old and 58% of new")
    assert {"same", "modern"} <= possible_originals("fame") | possible_originals("modem")
    twins = {"same": company(["the"] * 9, ["time"] * 9)}
    assert "“same”" in flag(twins=twins, before=where(NEW, "the"), after=where(NEW, "time")).reason
    assert flag(twins=twins).flag is None


def test_a_move_that_all_words_share_is_style():
    vectors = np.eye(16)[LATER.astype(int)] + 0.05 * np.random.default_rng(0).standard_normal((120, 16))
    word = WordChange(vectors, LATER.astype(int), ROWS)
    earlier, later = word.means
    assert is_mere_style(word.shift[0, 1], later - earlier, style=np.eye(16)[1] - np.eye(16)[0])
    assert not is_mere_style(word.shift[0, 1], later - earlier, style=np.eye(16)[2] - np.eye(16)[3])
