"""How often the tagger abstains, rightly and wrongly: python -m benchmarks.senses.abstentions.

The rules were written while looking at the treebanks' results, except GUM's.
"""

import lzma
import random
import re
from typing import NamedTuple

from benchmarks.common import public_data, report
from benchmarks.senses.data import WORD_IN_CONTEXT, load, mcl_wic_targets, wug_target
from xllexeme.archive.io.tables import read_table
from xllexeme.datasets.wic import read_xl_wic
from xllexeme.senses import Target

TREEBANKS = {
    "English EWT": ("en", "words/ud-english-ewt/en_ewt-ud-dev.conllu.xz"),
    "English GUM": ("en", "archives/conllu_gum/en_gum-ud-dev.conllu"),
    "German GSD": ("de", "words/ud-german-gsd/de_gsd-ud-dev.conllu.xz"),
    "Romanian RRT": ("ro", "archives/ud-romanian-rrt/ro_rrt-ud-dev.conllu"),
}
OLD_ROMANIAN = "archives/ud-romanian-nonstandard/ro_nonstandard-ud-dev.conllu"
FUNCTION_TAGS = ("PRON", "DET", "ADP", "CCONJ", "SCONJ", "AUX")
CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
LANGUAGES = ("en", "de", "fr", "ro", "es")
SAMPLE = 1000


class Token(NamedTuple):
    """A treebank's word, with its universal part of speech and its dependency relation."""

    target: Target
    tag: str
    relation: str


def treebank(path):
    """Yield each word of a CoNLL-U file in its sentence as that was written."""
    data = public_data(path).read_bytes()
    if path.endswith(".xz"):
        data = lzma.decompress(data)
    for line in data.decode().split("\n"):
        if line.startswith("# text = "):
            text = line.removeprefix("# text = ")
            place = 0
        elif re.match(r"\d+\t", line):
            _, form, _, tag, _, _, _, relation, *_ = line.split("\t")
            start = text.find(form, place)
            # The parts of a fused word, such as the German "im", are not in the text.
            if 0 <= start <= place + 1:
                place = start + len(form)
                yield Token(Target(text, start, place), tag, relation)
        elif re.match(r"\d+-\d+\t", line):
            _, fused, *_ = line.split("\t")
            if "'" not in fused and "’" not in fused:
                place = text.find(fused, place) + len(fused)


def function_words():
    """Report how often function words get a sense, and content words are taken for function words."""
    rows = []
    for name, (code, path) in TREEBANKS.items():
        tagger = load(code, method="frequency")
        # WordNet has senses for the copula and for particles, which UD counts as function words.
        tokens = [token for token in treebank(path) if token.relation not in ("cop", "compound:prt")]
        functions = [tagger.screen(token.target) for token in tokens if token.tag in FUNCTION_TAGS]
        contents = [tagger.screen(token.target) for token in tokens if token.tag in CONTENT_TAGS]
        rows.append(
            {
                "treebank": name,
                "function words": len(functions),
                "in the dictionary": share(tagger.language.candidates(usage.target) for usage in functions),
                "given a sense": share(usage.candidates for usage in functions),
                "content words": len(contents),
                "taken for function words": share("function" in (usage.reason or "") for usage in contents),
            }
        )
    report("Function words", rows)


def texts():
    """Yield the name of each set, and its usages of content words."""
    for name, (_, path) in (TREEBANKS | {"Romanian, 1600s and dialects": ("ro", OLD_ROMANIAN)}).items():
        yield name, [token.target for token in treebank(path) if token.tag in CONTENT_TAGS]
    for name, code in (("English", "en"), ("German", "de")):
        files = sorted(public_data("change", f"dwug_{code}", "data").glob("*/uses.csv"))
        uses = [row for file in files for row in read_table(str(file)) if int(row["date"]) < 1900]
        yield f"{name} DWUG, 1800s", [wug_target(use) for use in uses]
    for name, code in (("French", "fr"), ("Russian", "ru"), ("Chinese", "zh")):
        yield f"{name} MCL-WiC", mcl_wic_targets(code)
    for name in ("dutch_nl", "danish_da", "estonian_et", "croatian_hr"):
        pairs = read_xl_wic(WORD_IN_CONTEXT / "xl_wic/xlwic_wn_xlingual" / name / "valid.txt")
        yield f"{name[:-3].title()} XL-WiC", [Target(*pair.first) for pair in pairs]


def languages():
    """Report how often each set is refused as foreign by a tagger of each language."""
    screens = {code: load(code, method="frequency").screen for code in LANGUAGES}
    rows = []
    for name, targets in texts():
        sample = random.Random(0).sample(targets, min(SAMPLE, len(targets)))
        rows.append({"text": name, "usages": len(sample)})
        for code, screen in screens.items():
            rows[-1][code] = share(screen(target).context.is_foreign for target in sample)
    report("The share of usages that are refused as foreign, by --language", rows)


def share(values):
    """Return the share of the values that are true or not empty."""
    truths = list(map(bool, values))
    return sum(truths) / len(truths)


if __name__ == "__main__":
    function_words()
    languages()
