"""The verdict on a word, in words."""

import numpy as np
import pytest

from xllexeme.change.scores import WordChange
from xllexeme.queries.profile.verdict import Finding


@pytest.mark.parametrize(
    ("earlier", "later", "options", "verdict", "summary"),
    [
        ([50, 0, 50], [30, 40, 30], {}, "changed", "it gained sense 7 (“aircraft”) between A and B"),
        ([50, 0, 50], [30, 40, 30], {"dismissed": {7}}, "shifted", "its use shifted"),
        (
            [19, 41, 40],
            [69, 31, 0],
            {},
            "changed",
            "lost sense 12 between A and B, and sense 2 grew from 19% to 69%",
        ),
        ([19, 41, 40], [69, 16, 15], {}, "shifted", "sense 2 grew from 19% to 69%, but no sense"),
        ([50, 0, 50], [30, 40, 30], {"q": None}, "untested", "it may have gained sense 7"),
        ([50, 0, 50], [30, 40, 30], {"q": 0.3}, "unclear", "it may have gained sense 7"),
    ],
)
def test_the_summary_names_senses_by_their_ids(earlier, later, options, verdict, summary):
    senses = np.concatenate([np.repeat([2, 7, 12], counts) for counts in (earlier, later)])
    change = WordChange(np.eye(13)[senses], np.arange(200) // 100, np.arange(200))
    finding = Finding(("A", "B"), change, senses, **{"q": 0.001, "names": {7: "aircraft"}} | options)
    assert finding.verdict == verdict
    assert summary in finding.summary
