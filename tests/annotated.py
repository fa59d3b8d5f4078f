"""Small annotated data sets about "plane" and "bank", written in the published formats."""

import json
from itertools import combinations

from xllexeme.cli.main import main
from xllexeme.datasets.sources import read_sources

SENSES = {
    "plane": (
        ["the pilot flew a plane", "a plane landed in the field", "we saw the plane in the sky"],
        ["the carpenter saw a plane", "smooth wood and a plane", "the plane is on the flat table"],
    ),
    "bank": (
        ["the bank of the river", "water on a green bank", "horses went to the river bank"],
        ["money is in the bank", "she went to the bank", "a new bank and old money"],
    ),
}


def usage(text, word):
    """Return the usage of a word at its first place in a text."""
    return text, text.index(word), text.index(word) + len(word)


def judged_pairs():
    """Yield the word, the two usages and whether they mean the same, for every pair of one word."""
    for word, senses in SENSES.items():
        tagged = [(usage(text, word), sense) for sense, texts in enumerate(senses) for text in texts]
        yield from ((word, a, b, one == other) for (a, one), (b, other) in combinations(tagged, 2))


def pairs_in(path):
    """Return the judged pairs that the product reads at a path."""
    return [pair for file in read_sources([str(path)]) for pair in file.pairs]


def write_table(file, rows):
    """Write tab-separated rows, making the file's folders."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return file


def write_xl_wic(file):
    """Write the judged pairs as XL-WiC rows."""
    rows = ([word, "N", *a[1:], *b[1:], a[0], b[0], int(same)] for word, a, b, same in judged_pairs())
    return write_table(file, rows)


def write_wic(folder):
    """Write the judged pairs as WiC's two files, and return that of the pairs."""
    pairs = list(judged_pairs())
    write_table(folder / "train.gold.txt", (["FT"[same]] for *_, same in pairs))
    rows = ([w, "N", f"{a[0].split().index(w)}-{b[0].split().index(w)}", a[0], b[0]] for w, a, b, _ in pairs)
    return write_table(folder / "train.data.txt", rows)


def write_mcl_wic(folder):
    """Write the judged pairs as MCL-WiC's two files, and return that of the pairs."""
    items = []
    tags = []
    for number, (word, *usages, same) in enumerate(judged_pairs()):
        items.append({"id": f"dev.{number}", "lemma": word})
        tags.append({"id": f"dev.{number}", "tag": "FT"[same]})
        for side, (text, start, end) in enumerate(usages, 1):
            items[-1] |= {f"sentence{side}": text, f"start{side}": str(start), f"end{side}": str(end)}
    (folder / "dev.gold").write_text(json.dumps(tags[::-1], indent=2))
    (folder / "dev.data").write_text(json.dumps(items, indent=2))
    return folder / "dev.data"


def write_am2ico(file):
    """Write the judged pairs as an AM2iCo table."""
    rows = [["context1", "context2", "label"]]
    for word, a, b, same in judged_pairs():
        rows.append([*(text.replace(word, f" <word>{word}</word>") for text, _, _ in (a, b)), "FT"[same]])
    return write_table(file, rows)


def write_semcor(file):
    """Write the sentences as a SemCor document, each with one tagged word."""
    sentences = []
    for word, senses in SENSES.items():
        for sense, texts in enumerate(senses):
            tagged = f'<wf lemma="{word}" lexsn="1:0{sense}:00::">{word}</wf>'
            for text in texts:
                tokens = (tagged if token == word else f"<wf>{token}</wf>" for token in text.split())
                sentences.append(f"<s>{''.join(tokens)}</s>\n")
    file.write_text(f"<contextfile>\n{''.join(sentences)}</contextfile>")
    return file


def write_wug(folder, word, earlier, later, judgments=()):
    """Write one word's usage graph. The uses are named u0, u1 and so on, the earlier first."""
    uses = [["identifier", "grouping", "context", "indexes_target_token"]]
    for number, (text, start, end) in enumerate([*earlier, *later]):
        uses.append([f"u{number}", 1 + (number >= len(earlier)), text, f"{start}:{end}"])
    write_table(folder / "data" / word / "uses.csv", uses)
    rows = [["identifier1", "identifier2", "judgment"], *judgments]
    return write_table(folder / "data" / word / "judgments.csv", rows)


def run_command(capsys, *arguments):
    """Return the command's JSON, or its one line of error."""
    status = main([*map(str, arguments), "--format", "json"])
    printed = capsys.readouterr()
    return printed.err.splitlines()[-1] if status else json.loads(printed.out)
