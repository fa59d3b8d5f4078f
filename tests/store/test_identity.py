import sys

from xllexeme.store.identity import squeezed


def test_squeezing_takes_out_what_python_calls_white_space_and_nothing_else():
    for text in ("a b\tc\x1c", "".join(map(chr, range(sys.maxunicode + 1)))):
        assert squeezed(text) == "".join(text.split())
