"""The `senses` commands name dictionary senses: tag, evaluate and vectors."""

from dataclasses import replace
from typing import Any

from xllexeme.archive.options import ReadOptions
from xllexeme.cli.flags import encoding_flag, format_flag, lexicon_flags, machine_flags
from xllexeme.cli.output import print_record, print_rows
from xllexeme.cli.parsing.command import Group, command
from xllexeme.cli.parsing.parameters import Decorator, flag, positional, switch, together
from xllexeme.cli.parsing.values import FILE, SEED, WHOLE, Suggested
from xllexeme.senses.methods import FEATURES, PARTS, PRESETS, Method

_TAG_COLUMNS = ("sense", "gloss", "score", "code", "reason")


def _method_flag(name: str, metavar: str, help: str, **more: Any) -> Decorator:
    """Return the flag of a field of `Method`, which holds the default."""
    return flag(name, metavar=metavar, help=help, group="Method", only_if_given=True, **more)


_tagger_flags = together(
    flag("--language", metavar="CODE", help="the text's language (default: the XML's, or en)"),
    encoding_flag,
    format_flag,
    lexicon_flags,
    _method_flag(
        "--method",
        "PARTS",
        f"{' or '.join(PRESETS)}, or scores to sum: {','.join(PARTS)}",
        type=Suggested([*PRESETS, *PARTS]),
    ),
    _method_flag("--model", "MODEL", "the encoder (default: small)", type=FILE),
    switch("--no-head", group="Method", help="leave out the layer that was fitted to SemCor"),
    _method_flag("--graph-languages", "CODES", "whose graphs are summed (default: en,de,fr)"),
    _method_flag(
        "--bag-features",
        "NAMES",
        f"what is in a sense bag (default: all of {', '.join(FEATURES)})",
        type=Suggested(FEATURES),
    ),
    _method_flag("--vectors", "FILE", "word2vec vectors for the bags", type=FILE),
    _method_flag(
        "--wiki", "FILE", "texts or titles of synsets' articles; may repeat", type=FILE, multiple=True
    ),
    machine_flags,
)


@command("xllexeme senses tag marked.txt", "xllexeme senses tag marked.txt --language fr --format json")
@positional("file", "FILE", type=FILE, help='sentences such as "a <t>plane</t> landed", or all-words XML')
@_tagger_flags
def tag(
    file: str, language: str | None, wordnet: str | None, omw: str | None, format: str, **options: Any
) -> None:
    """Give each marked word its WordNet sense."""
    from xllexeme.senses.inputs.formats import read_targets
    from xllexeme.senses.tagger import Tagger
    from xllexeme.senses.wordnet import WordNet

    method = _method(**options)
    targets, file_language, _ = read_targets(file, method.encoding)
    tagger = Tagger(WordNet(wordnet), omw, language or file_language or "en", method)
    rows = []
    for target, found in zip(targets, tagger.tag(targets), strict=True):
        columns = {name: getattr(found, name) for name in _TAG_COLUMNS}
        rows.append({"id": target.id, "word": target.form, **columns})
    print_rows(rows, format)


@command("xllexeme senses evaluate semeval2007.data.xml")
@positional("file", "FILE", type=FILE, help="all-words XML or its folder, or a table with senses")
@flag("--gold", type=FILE, metavar="FILE", help="ids and senses (default: NAME.gold.key.txt beside it)")
@_tagger_flags
def evaluate(
    file: str,
    gold: str | None,
    language: str | None,
    wordnet: str | None,
    omw: str | None,
    format: str,
    **options: Any,
) -> None:
    """Score the tagger on words whose senses are known."""
    from xllexeme.senses.evaluation import evaluate as evaluate_tagger
    from xllexeme.senses.evaluation import read_gold_set
    from xllexeme.senses.tagger import Tagger
    from xllexeme.senses.wordnet import WordNet

    method = _method(**options)
    gold_set = read_gold_set(file, gold, method.encoding)
    method = replace(method, withheld={target.text for target in gold_set.targets})
    lexicon = WordNet(wordnet)
    language = language or gold_set.language or "en"
    tagger = Tagger(lexicon, omw, language, method)
    baseline_method = Method(method="first" if tagger.language.code == "en" else "frequency")
    baseline = Tagger(lexicon, omw, language, baseline_method)
    print_rows(evaluate_tagger(tagger, gold_set, baseline), format)


@command("xllexeme senses vectors archive/ --out vectors.bin")
@positional("archive", "ARCHIVE", type=FILE, help="a folder or a file; it needs no dates")
@flag("--out", type=FILE, required=True, metavar="FILE", help="a new file, binary if it ends in .bin")
@flag("--text-field", metavar="NAME", help=ReadOptions.options()["text_field"].declared.help)
@encoding_flag
@format_flag
@flag("--dimensions", type=WHOLE, default=100, group="Training", help="numbers in a vector")
@flag("--epochs", type=WHOLE, default=5, group="Training", help="passes over the archive")
@flag("--min-count", type=WHOLE, default=5, group="Training", help="usages that a word needs to get a vector")
@flag("--seed", type=SEED, default=0, group="Training", help="seed of the training")
def vectors(
    archive: str, out: str, text_field: str | None, encoding: str, format: str, **training: Any
) -> None:
    """Train word2vec on an archive, for the sense bags."""
    from xllexeme.senses.paper.word_vectors import train

    read_options = ReadOptions(encoding=encoding, text_field=text_field)
    print_record(train(archive, out, read_options, **training), format)


def _method(no_head: bool, **fields: Any) -> Method:
    return Method(head=not no_head, **fields)


senses = Group(
    "senses",
    {"Commands": [tag, evaluate, vectors]},
    help="Name the dictionary sense of a word in its sentence.",
    examples=["xllexeme senses tag marked.txt"],
)
