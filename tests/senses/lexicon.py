"""A tiny WordNet and OMW in their real file formats, built in code."""

from collections import defaultdict

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
FIELDS = ["adj.all", "adv.all", "noun.artifact", "noun.object", "noun.group", "noun.person", "verb.motion"]
# The numbers that WordNet gives these fields.
FIELD_NUMBERS = [0, 2, 6, 17, 14, 18, 38]
# Name: part of speech, field, lemmas with their tag counts, gloss, and pointers.
SYNSETS = {
    "shore": (
        "n",
        3,
        {"bank": 3, "shore": 1},
        'sloping land by a stream; "the bank was green"',
        "@ land #p river",
    ),
    "lender": ("n", 4, {"bank": 9}, 'a firm that keeps savings; "the bank lent it"', "@ firm"),
    "land": ("n", 3, {"land": 2}, "solid ground", "~ shore"),
    "river": ("n", 3, {"river": 5}, "a wide stream", "%p shore #p water"),
    "water": ("n", 3, {"water": 5}, "a lake or sea", "%p river"),
    "firm": ("n", 4, {"firm": 1}, "a business", "~ lender #m money"),
    "money": ("n", 2, {"money": 4}, "coins and notes", "%m firm"),
    "aircraft": ("n", 2, {"airplane": 1, "plane": 7}, "a machine with wings", ""),
    "tool": ("n", 2, {"plane": 0}, "a tool that smooths wood", ""),
    "woman": ("n", 5, {"woman": 1}, "a grown girl", ""),
    "thames": ("n", 3, {"Thames": 0}, "the river of London", "@i river"),
    "tilt": ("v", 6, {"bank": 1}, "tip to one side", ""),
    "fly": ("v", 6, {"fly": 4}, "move through the air", ""),
    "depart": ("v", 6, {"take_off": 2}, "leave the ground", ""),
    "laid": ("a", 0, {"laid": 0}, 'set down according to a plan:"a laid table"', ""),
    "green": ("a", 0, {"green": 2}, "of the colour of grass", ""),
    "soon": ("r", 1, {"soon": 2}, "before long", ""),
    "agency": ("n", 4, {"WHO": 0}, "an agency for health", ""),
    "country": ("n", 4, {"US": 1}, "a republic", ""),
    "tin": ("n", 2, {"can": 2, "tin_can": 0}, "a metal container", ""),
    "testament": ("n", 2, {"will": 2}, "a document about heirs", ""),
    "month": ("n", 3, {"May": 2}, "the fifth month", ""),
    "pit": ("n", 2, {"mine": 2}, "a hole for digging ore", ""),
    "iron": ("n", 3, {"iron": 2}, "a metal", ""),
    "inch": ("n", 3, {"in": 2}, "a unit of length", ""),
    "sound": ("n", 3, {"sound": 2}, "what is heard", ""),
    "own": ("v", 6, {"have": 9}, "possess", ""),
}
WORDS = {
    "fra": {
        "shore": "rive",
        "lender": "banque",
        "river": "fleuve",
        "money": "fleuve",
        "aircraft": "avion",
        "fly": "voler",
        "green": "vert",
        "sound": "son",
    },
    "deu": {
        "shore": "Ufer",
        "lender": "Bank",
        "aircraft": "Flug",
        "fly": "fliegen",
        "woman": "Fliegen",
        "own": "haben",
    },
    "spa": {"shore": "banco", "lender": "banco", "aircraft": "avión", "fly": "volar", "land": "este"},
}
_IRREGULAR_VERBS = "flew fly\nflown fly\nhas have\ntook take\n"
_WIDTH = 200
_HEADER = "  1 WordNet 3.0 Copyright".ljust(_WIDTH - 1) + "\n"


def offset(name):
    """Lines are of one width, so a synset's place gives its byte offset."""
    return _WIDTH * (1 + [n for n in SYNSETS if SYNSETS[n][0] == SYNSETS[name][0]].index(name))


def synset(name):
    return f"{offset(name):08}-{SYNSETS[name][0]}"


def key(lemma, name):
    pos, field, *_ = SYNSETS[name]
    return (
        f"{lemma.lower()}%{'nvar'.index(pos) + 1}:{FIELD_NUMBERS[field]:02}:{list(SYNSETS).index(name):02}::"
    )


def write_wordnet(folder):
    files = {f"{kind}.{part}": _HEADER for part in PARTS.values() for kind in ("data", "index")}
    files |= {f"{part}.exc": "" for part in PARTS.values()} | {"verb.exc": _IRREGULAR_VERBS}
    names = dict(zip(FIELD_NUMBERS, FIELDS, strict=True))
    files["lexnames"] = "".join(f"{n:02}\t{names.get(n, f'noun.other{n}')}\t1\n" for n in range(45))
    senses = defaultdict(list)
    for number, (name, (pos, field, lemmas, gloss, pointers)) in enumerate(SYNSETS.items()):
        pairs = list(zip(pointers.split()[::2], pointers.split()[1::2], strict=True))
        words = "".join(f"{lemma} {number:x} " for lemma in lemmas)
        links = "".join(f"{symbol} {offset(other):08} n 0000 " for symbol, other in pairs)
        start = f"{offset(name):08} {FIELD_NUMBERS[field]:02} {pos} {len(lemmas):02x}"
        line = f"{start} {words}{len(pairs):03} {links}| {gloss}"
        files[f"data.{PARTS[pos]}"] += line.ljust(_WIDTH - 1) + "\n"
        for lemma, count in lemmas.items():
            senses[lemma.lower(), pos].append((count, name))
    files["index.sense"] = files["cntlist.rev"] = ""
    for (lemma, pos), own in sorted(senses.items()):
        own.sort(reverse=True)
        offsets = " ".join(f"{offset(name):08}" for _, name in own)
        files[f"index.{PARTS[pos]}"] += f"{lemma} {pos} {len(own)} 0 {len(own)} 0 {offsets}\n"
        for number, (count, name) in enumerate(own, 1):
            files["index.sense"] += f"{key(lemma, name)} {offset(name):08} {number} {count}\n"
            files["cntlist.rev"] += f"{key(lemma, name)} {number} {count}\n" if count else ""
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def write_omw(folder):
    (folder / "wikt").mkdir(parents=True)
    for code, words in WORDS.items():
        rows = "".join(f"{synset(name)}\t{code}:lemma\t{word}\n" for name, word in words.items())
        (folder / "wikt" / f"wn-wikt-{code}.tab").write_text(f"# Test\t{code}\n{rows}", "utf-8")
    return folder
