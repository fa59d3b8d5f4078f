"""How WordNet names parts of speech, senses and synsets."""

# The letters of nouns, verbs, adjectives and adverbs. Satellites ("s") count as adjectives throughout.
POS_LETTERS = "nvar"
# The same four, as WordNet's files are named.
POS_OF_PART = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
# The digit that follows the % of a sense key.
POS_OF_DIGIT = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_OFFSETS_A_POS = 10**8


def synset_id(pos: str, offset: int | str) -> int:
    """Return the one number that stands for a part of speech and an offset."""
    return POS_LETTERS.index(pos.replace("s", "a")) * _OFFSETS_A_POS + int(offset)


def synset_name(synset: int) -> str:
    """Return a synset's name as the OMW writes it, such as 02084071-n."""
    pos_number, offset = divmod(synset, _OFFSETS_A_POS)
    return f"{offset:08}-{POS_LETTERS[pos_number]}"


def lemma_of_key(key: str) -> str:
    """Return the lemma of a sense key, with spaces between its words."""
    lemma, _, _ = key.partition("%")
    return lemma.replace("_", " ")


def pos_of_key(key: str) -> str:
    """Return the letter of a sense key's part of speech."""
    _, _, rest = key.partition("%")
    return POS_OF_DIGIT[rest[0]]
