"""A tiny model with a head for parts of speech, and text in which `plane` is a noun or a verb."""

import random
import shutil

from tests import corpus
from xllexeme.training.tagging.__main__ import main as train_head

# The tiny model's weights are random, so each tag has a place and company of its own.
FRAMES = {"NOUN": "The plane of {} {} {}.", "VERB": "We {} {} {} to plane it."}
COMPANY = {"NOUN": corpus.AIRFIELD, "VERB": corpus.WORKSHOP}
TAGS = {"The": "DET", "of": "ADP", "We": "PRON", "to": "PART", "it": "PRON"}


def sentence(tag, chance):
    return FRAMES[tag].format(*chance.choices(COMPANY[tag], k=3))


def document(name, year, nouns=0, verbs=0):
    chance = random.Random(name)
    tags = ["NOUN"] * nouns + ["VERB"] * verbs
    return {"id": name, "date": str(year), "text": " ".join(sentence(tag, chance) for tag in tags)}


def as_conllu(document, plane=None):
    """Tag `plane` as its frame shows, unless a tag is given. All its company are adjectives."""
    lines = [f"# newdoc id = {document['id']}", f"# date = {document['date']}"]
    for text in document["text"].rstrip(".").split(". "):
        tags = TAGS | {"plane": plane or ("VERB" if text.startswith("We") else "NOUN")}
        for number, form in enumerate(text.split(), 1):
            notes = "SpaceAfter=No" if number == len(text.split()) else "_"
            lines.append("\t".join([str(number), form, form.lower(), tags.get(form, "ADJ"), *"_" * 5, notes]))
        lines += [f"{number + 1}\t.\t.\tPUNCT" + "\t_" * 6, ""]
    return "\n".join(lines) + "\n"


def model_with_head(model, folder):
    copy = shutil.copytree(model, folder / "model")
    treebank = folder / "treebank.conllu"
    treebank.write_text(as_conllu(document("treebank", 1900, nouns=150, verbs=150)))
    train_head([str(copy), str(treebank)])
    return str(copy)
