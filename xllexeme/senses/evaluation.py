"""Tags against the right senses."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.senses.files import File
from xllexeme.senses.reading import Input, read_targets
from xllexeme.senses.tagger import Tagger
from xllexeme.senses.targets import POS_NAMES, Tag, Target

Answers = dict[str, list[str]]


def read_gold_set(path: str, gold: str | None = None, encoding: str = "utf-8") -> Input:
    """The targets that have an answer. A folder stands for the one .xml file in it."""
    if Path(path).is_dir():
        if len(inside := list(Path(path).glob("*.xml"))) != 1:
            raise UserError(f"{path}: holds {len(inside)} .xml files: name the file to score")
        path = str(inside[0])
    found = read_targets(path, encoding)
    if gold or not found.answers:
        beside = Path(path).with_name(Path(path).stem.removesuffix(".data") + ".gold.key.txt")
        if not (gold or beside.exists()):
            raise UserError(f"{path}: has no column sense, and no {beside.name} beside it: give --gold FILE")
        found = found._replace(answers=_read_keys(gold or str(beside), encoding))
    if strange := found.answers.keys() - {target.id for target in found.targets}:
        raise UserError(f"{path}: has no word with the id {min(strange)!r}, which the gold file has")
    return found._replace(targets=[target for target in found.targets if target.id in found.answers])


def _read_keys(path: str, encoding: str) -> Answers:
    answers: Answers = defaultdict(list)
    for number, line in enumerate(File(path, encoding).lines, 1):
        id, *senses = line.replace(",", " ").replace(";", " ").replace('"', " ").split() or [""]
        if senses and any(map(str.isdigit, senses[0])) and not id.startswith("#"):
            answers[id] += senses
        elif id and answers:
            raise UserError(
                f"{path}: line {number} needs an id and a sense, as in d000.s000.t000 art%1:09:00::"
            )
    if not answers:
        raise UserError(f"{path}: holds no answers")
    return dict(answers)


def judge(tagger: Tagger, gold: Input, tags: Sequence[Tag]) -> list[bool | None]:
    """Whether each tag is right, or None where there is none. Outside English, the synset decides."""
    find, by_key = tagger.wordnet.find, tagger.language.code == "en"
    verdicts: list[bool | None] = []
    for target, tag in zip(gold.targets, tags, strict=True):
        answers = gold.answers[target.id]
        if unknown := [answer for answer in answers if find(answer) is None]:
            raise UserError(f"the answer {unknown[0]!r} for {target.id} is no sense of this WordNet")
        right = (
            tag.sense == a.lower() if by_key and "%" in a else find(tag.sense or "") == find(a)
            for a in answers
        )
        verdicts.append(any(right) if tag.sense else None)
    return verdicts


def measure(verdicts: Sequence[bool | None]) -> dict[str, Any]:
    """In points out of 100, as the field reports them."""
    right, tagged = verdicts.count(True), len(verdicts) - verdicts.count(None)
    return {
        "words": len(verdicts),
        "tagged": tagged,
        "precision": round(100 * right / tagged, 2) if tagged else None,
        "recall": round(100 * right / len(verdicts), 2),
        "f1": round(200 * right / (tagged + len(verdicts)), 2),
    }


def evaluate(tagger: Tagger, gold: Input, baseline: Tagger) -> list[dict[str, Any]]:
    """A row for all words, and one for each part of speech that the set states."""
    verdicts, plain = (judge(system, gold, system.tag(gold.targets)) for system in (tagger, baseline))
    rows = []
    for name, places in _groups(gold.targets).items():
        own, others = (measure([judged[place] for place in places]) for judged in (verdicts, plain))
        rows.append({"pos": name, **own, "baseline_f1": others["f1"]})
    return rows


def _groups(targets: list[Target]) -> dict[str, list[int]]:
    groups = {"all": list(range(len(targets)))}
    for pos, name in POS_NAMES.items():
        if places := [place for place, target in enumerate(targets) if target.pos == pos]:
            groups[name] = places
    return groups
