"""How often the tagger abstains, rightly and wrongly: python -m benchmarks.senses.abstentions.

The rules were written while looking at the treebanks' results, except GUM's.
"""

import json
import lzma
import random
import re
from typing import NamedTuple

from benchmarks.common import report
from benchmarks.senses.data import DATA, load
from xllexeme.archive.io.tables import WUG_SPAN, read_table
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
    target: Target
    tag: str
    relation: str


def treebank(path):
    """Each word in its sentence as it was written."""
    data = (DATA / path).read_bytes()
    for line in (lzma.decompress(data) if path.endswith(".xz") else data).decode().split("\n"):
        if line.startswith("# text = "):
            text = line.removeprefix("# text = ")
            place = 0
        elif re.match(r"\d+\t", line):
            cells = line.split("\t")
            # The parts of a fused word, such as the German "im", are not in the text.
            if 0 <= (start := text.find(cells[1], place)) <= place + 1:
                place = start + len(cells[1])
                yield Token(Target(text, start, place), cells[3], cells[7])
        elif re.match(r"\d+-\d+\t", line) and "'" not in (fused := line.split("\t")[1]).replace("’", "'"):
            place = text.find(fused, place) + len(fused)


def function_words():
    rows = []
    for name, (code, path) in TREEBANKS.items():
        screen = load(code, method="frequency").screen
        # WordNet has senses for the copula and for particles, which UD counts as function words.
        tokens = [token for token in treebank(path) if token.relation not in ("cop", "compound:prt")]
        functions = [screen(token.target) for token in tokens if token.tag in FUNCTION_TAGS]
        contents = [screen(token.target) for token in tokens if token.tag in CONTENT_TAGS]
        language = load(code, method="frequency").language
        rows.append(
            {
                "treebank": name,
                "function words": len(functions),
                "in the dictionary": share(language.candidates(usage.target) for usage in functions),
                "given a sense": share(usage.candidates for usage in functions),
                "content words": len(contents),
                "taken for function words": share("function" in (usage.reason or "") for usage in contents),
            }
        )
    report("Function words", rows)


def texts():
    """Usages of content words, by the name of their set."""
    for name, (_, path) in (TREEBANKS | {"Romanian, 1600s and dialects": ("ro", OLD_ROMANIAN)}).items():
        yield name, [token.target for token in treebank(path) if token.tag in CONTENT_TAGS]
    for name, code in (("English", "en"), ("German", "de")):
        files = sorted((DATA / "change" / f"dwug_{code}" / "data").glob("*/uses.csv"))
        uses = [row for file in files for row in read_table(str(file)) if int(row["date"]) < 1900]
        yield f"{name} DWUG, 1800s", [Target(u["context"], *map(int, u[WUG_SPAN].split(":"))) for u in uses]
    folder = DATA / "word-in-context"
    for name, code in (("French", "fr"), ("Russian", "ru"), ("Chinese", "zh")):
        pairs = json.loads((folder / f"mcl_wic/dev/multilingual/dev.{code}-{code}.data").read_text("utf-8"))
        yield f"{name} MCL-WiC", [Target(p["sentence1"], int(p["start1"]), int(p["end1"])) for p in pairs]
    for name in ("dutch_nl", "danish_da", "estonian_et", "croatian_hr"):
        lines = (folder / "xl_wic/xlwic_wn_xlingual" / name / "valid.txt").read_text("utf-8").splitlines()
        rows = [line.split("\t") for line in lines]
        yield f"{name[:-3].title()} XL-WiC", [Target(row[6], int(row[2]), int(row[3])) for row in rows]


def languages():
    screens = {code: load(code, method="frequency").screen for code in LANGUAGES}
    rows = []
    for name, targets in texts():
        sample = random.Random(0).sample(targets, min(SAMPLE, len(targets)))
        rows.append({"text": name, "usages": len(sample)})
        for code, screen in screens.items():
            rows[-1][code] = share(screen(target).context.is_foreign for target in sample)
    report("The share of usages that are refused as foreign, by --language", rows)


def share(values):
    truths = list(map(bool, values))
    return sum(truths) / len(truths)


if __name__ == "__main__":
    function_words()
    languages()
