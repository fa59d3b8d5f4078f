"""A request that cannot be answered says why."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["top", "--between", "1750"], "two different periods"),
        (["top", "--between", "1750", "1850", "1950"], "two different periods"),
        (["profile", "coach", "--between", "1750", "1950"], "not frequent enough in 1700-1799 and 1900-1999"),
        (["similar", "a <t>horse</t>", "--language", "fr"], "only in de, en"),
        (["drift", "plane", "--beside-store", "x"], "needs --beside"),
        (["export", "matrix", "--out", "x"], "did you mean matrices"),
        (["report", "--pages", "-1", "--out", "x"], "cannot be negative"),
        (["report", "--out", __file__], "is a file"),
    ],
)
def test_bad_requests_are_named(cli, built, arguments, message):
    status, _, errors = cli(*arguments, "--store", built / "store")
    assert (status, message in errors) == (2, True)
