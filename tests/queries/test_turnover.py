"""Words that come and go in a real store."""


def test_words_that_appear_and_disappear(store):
    found = {
        row["word"]: (row["trend"], row["count_a"], row["count_b"], row["units"])
        for row in store.turnover().to_pylist()
    }
    assert (found["radio"], found["coach"]) == (("appears", 0, 16, 16), ("disappears", 16, 0, 16))
    assert "plane" not in found
