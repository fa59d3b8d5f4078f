"""The commands that name dictionary senses."""

import argparse
from dataclasses import fields, replace
from typing import Any

from xllexeme.cli.output import add_format, print_record, print_rows
from xllexeme.senses.methods import FEATURES, PARTS, PRESETS, Method
from xllexeme.settings import Settings

_COLUMNS = ("sense", "gloss", "score", "code", "reason")


def add_commands(commands: Any) -> None:
    summary = "name the dictionary sense of a word in its sentence"
    group = commands.add_parser("senses", help=summary, description=summary)
    actions = group.add_subparsers(dest="action", required=True, metavar="ACTION")

    def add(name: str, summary: str, handler: Any) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=summary, description=summary)
        parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="default: utf-8")
        parser.set_defaults(handler=handler)
        add_format(parser)
        return parser

    tag = add("tag", "give each marked word its WordNet sense", _tag)
    tag.add_argument(
        "file", metavar="FILE", help='sentences such as "a <t>plane</t> landed", or all-words XML'
    )
    evaluate = add("evaluate", "score the tagger on words whose senses are known", _evaluate)
    evaluate.add_argument("file", metavar="FILE", help="all-words XML or its folder, or a table with senses")
    evaluate.add_argument(
        "--gold", metavar="FILE", help="ids and senses (default: NAME.gold.key.txt beside it)"
    )
    for parser in (tag, evaluate):
        parser.add_argument(
            "--language", metavar="CODE", help="the text's language (default: the XML's, or en)"
        )
        add_lexicon(parser)
        _add_method(parser)
    vectors = add("vectors", "train word2vec on an archive, for the sense bags", _vectors)
    vectors.add_argument("archive", metavar="ARCHIVE", help="a folder or a file; it needs no dates")
    vectors.add_argument("--out", required=True, metavar="FILE", help="a new file, binary if it ends in .bin")
    vectors.add_argument("--text-field", metavar="NAME", help=Settings.options()["text_field"].declared.help)
    for name, default in (("dimensions", 100), ("epochs", 5), ("min-count", 5), ("seed", 0)):
        vectors.add_argument(f"--{name}", type=int, default=default, metavar="N", help=f"default: {default}")


def add_lexicon(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wordnet", metavar="DIR", help="a copy of WordNet 3.0, packed or not")
    parser.add_argument("--omw", metavar="DIR", help="a copy of the Open Multilingual Wordnet's .tab files")


def _add_method(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("method", argument_default=argparse.SUPPRESS).add_argument
    add("--method", metavar="PARTS", help=f"{' or '.join(PRESETS)}, or scores to sum: {','.join(PARTS)}")
    add("--model", help="the encoder (default: small)")
    add("--no-head", dest="head", action="store_false", help="leave out the layer that was fitted to SemCor")
    for name in ("device", "precision"):
        add(f"--{name}", type=str.lower, help=Settings.options()[name].declared.help)
    add("--graph-languages", metavar="CODES", help="whose graphs are summed (default: en,de,fr)")
    add("--bag-features", metavar="NAMES", help=f"what is in a sense bag (default: {','.join(FEATURES)})")
    add("--vectors", metavar="FILE", help="word2vec vectors for the bags")
    add("--wiki", action="append", metavar="FILE", help="texts or titles of synsets' articles; may repeat")


def _method(arguments: argparse.Namespace) -> Method:
    return Method(**{f.name: getattr(arguments, f.name) for f in fields(Method) if f.name in arguments})


def _tag(arguments: argparse.Namespace) -> None:
    from xllexeme.senses.reading import read_targets
    from xllexeme.senses.tagger import Tagger
    from xllexeme.senses.wordnet import WordNet

    method = _method(arguments)
    targets, language, _ = read_targets(arguments.file, arguments.encoding)
    tagger = Tagger(WordNet(arguments.wordnet), arguments.omw, arguments.language or language or "en", method)
    rows = [
        {"id": target.id, "word": target.form} | {name: getattr(tag, name) for name in _COLUMNS}
        for target, tag in zip(targets, tagger.tag(targets), strict=True)
    ]
    print_rows(rows, arguments.format)


def _evaluate(arguments: argparse.Namespace) -> None:
    from xllexeme.senses.evaluation import evaluate, read_gold_set
    from xllexeme.senses.tagger import Tagger
    from xllexeme.senses.wordnet import WordNet

    method = _method(arguments)
    gold = read_gold_set(arguments.file, arguments.gold, arguments.encoding)
    lexicon = WordNet(arguments.wordnet), arguments.omw, arguments.language or gold.language or "en"
    tagger = Tagger(*lexicon, replace(method, withheld={target.text for target in gold.targets}))
    baseline = Tagger(*lexicon, Method(method="first" if tagger.language.code == "en" else "frequency"))
    print_rows(evaluate(tagger, gold, baseline), arguments.format)


def _vectors(arguments: argparse.Namespace) -> None:
    from xllexeme.archive.options import ReadOptions
    from xllexeme.senses.word_vectors import train

    reading = ReadOptions(encoding=arguments.encoding, text_field=arguments.text_field)
    sizes = {name: getattr(arguments, name) for name in ("dimensions", "epochs", "min_count", "seed")}
    summary = train(arguments.archive, arguments.out, reading, **sizes)
    print_record(summary, arguments.format)
