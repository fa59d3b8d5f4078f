"""The command `similarity align` prepares the word vectors that the other `similarity` commands take."""

from typing import Any

from xllexeme.cli.flags import encoding_flag, format_flag
from xllexeme.cli.output import print_record
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag, positional
from xllexeme.cli.parsing.values import FILE, FOLDER, SEED, Choice, Whole
from xllexeme.similarity.options import ADVERSARIAL_STEPS, ALIGNMENTS, MOST_WORDS


@command("xllexeme similarity align kn.vec en.vec --dictionary dict.kn --out aligned/")
@positional("source", "SOURCE.vec", type=FILE, help="word vectors in fastText's text format")
@positional("target", "TARGET.vec", type=FILE, help="the vectors to map them onto")
@flag(
    "--out", type=FOLDER, metavar="DIR", help="a new folder for the aligned vectors (default: only measure)"
)
@flag("--method", type=Choice(ALIGNMENTS), default="supervised", help="how the map is learned")
@flag("--words", type=Whole(2), default=MOST_WORDS, help="words to read from each file")
@flag("--steps", type=Whole(1), default=ADVERSARIAL_STEPS, help="steps of the adversarial method")
@flag("--seed", type=SEED, default=0, help="seed of every random draw")
@encoding_flag
@format_flag
@flag(
    "--dictionary", type=FILE, metavar="FILE", group="Dictionary", help="source words with their translations"
)
@flag(
    "--test",
    type=FILE,
    metavar="FILE",
    group="Dictionary",
    help="the dictionary to measure with (default: held-out entries)",
)
@flag(
    "--held-out",
    type=Whole(0),
    group="Dictionary",
    help="entries to measure with (default: a fifth, at most 1,500)",
)
@flag("--entries", type=Whole(1), group="Dictionary", help="learn from only this many (default: all)")
def align(dictionary: str | None, test: str | None, encoding: str, format: str, **options: Any) -> None:
    """Map one language's word vectors onto another's."""
    from xllexeme.similarity.alignment import align as align_vectors
    from xllexeme.similarity.files import read_dictionary

    entries = read_dictionary(dictionary, encoding) if dictionary else None
    test_entries = read_dictionary(test, encoding) if test else None
    print_record(align_vectors(dictionary=entries, test=test_entries, **options), format)
