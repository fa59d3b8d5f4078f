"""The choice of scores, and their settings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from xllexeme.common.errors import UserError, did_you_mean

PARTS = ("encoder", "frequency", "graph", "bags", "first")
PRESETS = {"default": ("encoder", "frequency"), "paper": ("graph", "bags")}
FEATURES = ("synonyms", "gloss", "examples", "hypernyms", "hyponyms", "holonyms", "related-glosses")


@dataclass(kw_only=True)
class Method:
    """The scores that a tagger sums, which are its `parts`, and their settings.

    A list may be given as a sequence, or as one string with commas.
    """

    method: str | Sequence[str] = "default"
    model: str = "small"
    head: bool = True
    device: str = "auto"
    precision: str = "auto"
    graph_languages: Sequence[str] = ("en", "de", "fr")
    bag_features: Sequence[str] = FEATURES
    vectors: str | None = None
    wiki: Sequence[str] = ()
    encoding: str = "utf-8"
    # Sentences that are being tested, and so must be in no bag.
    withheld: Collection[str] = ()

    def __post_init__(self) -> None:
        parts: list[str] = []
        for name in _names("--method", self.method, (*PRESETS, *PARTS)):
            parts += PRESETS.get(name, [name])
        self.parts = tuple(dict.fromkeys(parts))
        self.graph_languages = _names("--graph-languages", self.graph_languages)
        self.bag_features = _names("--bag-features", self.bag_features, FEATURES)
        files = self.wiki if isinstance(self.wiki, list | tuple) else [self.wiki]
        self.wiki = [str(file) for file in files]
        if "bags" in self.parts and not self.vectors:
            raise UserError("sense bags need --vectors FILE: `xllexeme senses vectors ARCHIVE` trains some")
        if "bags" not in self.parts and (self.vectors or self.wiki or self.bag_features != FEATURES):
            raise UserError("--vectors, --wiki and --bag-features need bags in --method, as in default,bags")


def _names(option: str, given: str | Sequence[str], known: Sequence[str] = ()) -> tuple[str, ...]:
    """Return a list's distinct names in lower case. If any are `known`, refuse all others."""
    listed = given.split(",") if isinstance(given, str) else given
    names = tuple(dict.fromkeys(name.strip().lower() for name in listed if name.strip()))
    if not names:
        raise UserError(f"{option} names nothing")
    for name in names:
        if known and name not in known:
            raise UserError(f"{option} has no {name!r}{did_you_mean(name, known)}: use {', '.join(known)}")
    return names
