"""Tags against the right senses."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.senses.inputs.files import File
from xllexeme.senses.inputs.formats import read_targets
from xllexeme.senses.tagger import Tagger
from xllexeme.senses.targets import POS_NAMES, Input, Tag, Target

# Between an id and its senses, these count as spaces.
_SEPARATORS = str.maketrans(',;"', "   ")


def read_gold_set(path: str, gold: str | None = None, encoding: str = "utf-8") -> Input:
    """Return the targets that have an answer. A folder stands for the one .xml file in it."""
    if Path(path).is_dir():
        inside = list(Path(path).glob("*.xml"))
        if len(inside) != 1:
            raise UserError(f"{path}: holds {len(inside)} .xml files: name the file to score")
        path = str(inside[0])
    targets, language, answers = read_targets(path, encoding)
    if gold or not answers:
        beside = Path(path).with_name(Path(path).stem.removesuffix(".data") + ".gold.key.txt")
        if not (gold or beside.exists()):
            raise UserError(f"{path}: has no column sense, and no {beside.name} beside it: give --gold FILE")
        answers = _read_answers(gold or str(beside), encoding)
    unknown_ids = answers.keys() - {target.id for target in targets}
    if unknown_ids:
        raise UserError(f"{path}: has no word with the id {min(unknown_ids)!r}, which the gold file has")
    return Input([target for target in targets if target.id in answers], language, answers)


def judge(tagger: Tagger, gold: Input, tags: Sequence[Tag]) -> list[bool | None]:
    """Return whether each tag is right, or None where it names no sense."""
    verdicts: list[bool | None] = []
    for target, tag in zip(gold.targets, tags, strict=True):
        answers = gold.answers[target.id]
        for answer in answers:
            if tagger.wordnet.find(answer) is None:
                raise UserError(f"the answer {answer!r} for {target.id} is no sense of this WordNet")
        if tag.sense:
            verdicts.append(any(_agrees(tagger, tag.sense, answer) for answer in answers))
        else:
            verdicts.append(None)
    return verdicts


def measure(verdicts: Sequence[bool | None]) -> dict[str, Any]:
    """Return precision, recall and F1 in points out of 100, as the field reports them."""
    right = verdicts.count(True)
    tagged = len(verdicts) - verdicts.count(None)
    return {
        "words": len(verdicts),
        "tagged": tagged,
        "precision": round(100 * right / tagged, 2) if tagged else None,
        "recall": round(100 * right / len(verdicts), 2),
        "f1": round(200 * right / (tagged + len(verdicts)), 2),
    }


def evaluate(tagger: Tagger, gold: Input, baseline: Tagger) -> list[dict[str, Any]]:
    """Return a row for all words, and one for each part of speech that the set states."""
    verdicts = judge(tagger, gold, tagger.tag(gold.targets))
    baseline_verdicts = judge(baseline, gold, baseline.tag(gold.targets))
    rows = []
    for name, places in _places_by_pos(gold.targets).items():
        figures = measure([verdicts[place] for place in places])
        baseline_figures = measure([baseline_verdicts[place] for place in places])
        rows.append({"pos": name, **figures, "baseline_f1": baseline_figures["f1"]})
    return rows


def _read_answers(path: str, encoding: str) -> dict[str, list[str]]:
    answers: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(File(path, encoding).lines, 1):
        cells = line.translate(_SEPARATORS).split()
        if not cells:
            continue
        target_id, *senses = cells
        if senses and any(map(str.isdigit, senses[0])) and not target_id.startswith("#"):
            answers[target_id] += senses
        # What stands above the first answer is a header.
        elif answers:
            raise UserError(
                f"{path}: line {number} needs an id and a sense, as in d000.s000.t000 art%1:09:00::"
            )
    if not answers:
        raise UserError(f"{path}: holds no answers")
    return dict(answers)


def _agrees(tagger: Tagger, key: str, answer: str) -> bool:
    """Tell whether a sense is the answer. For an offset, and outside English, the synset decides."""
    if tagger.language.code == "en" and "%" in answer:
        return key == answer.lower()
    return tagger.wordnet.find(key) == tagger.wordnet.find(answer)


def _places_by_pos(targets: list[Target]) -> dict[str, list[int]]:
    groups = {"all": list(range(len(targets)))}
    for pos, name in POS_NAMES.items():
        places = [place for place, target in enumerate(targets) if target.pos == pos]
        if places:
            groups[name] = places
    return groups
