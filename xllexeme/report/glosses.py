"""Dictionary senses for the clusters of a profile."""

from xllexeme import senses
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code, split_language
from xllexeme.queries.profile.portrait import Profile
from xllexeme.report.options import ReportOptions
from xllexeme.store.snapshots import Snapshot


class Glosser:
    """A glosser names clusters from a lexicon. It downloads none: one is named, or `senses` fetched it."""

    def __init__(self, snapshot: Snapshot, options: ReportOptions) -> None:
        language = language_code(snapshot.manifest.settings.language)
        self._tagger: senses.Tagger | None = None
        if not options.glosses:
            return
        if senses.lexicon_available(options.wordnet, options.omw, language):
            self._tagger = senses.Tagger.load(language, options.wordnet, options.omw)
        else:
            log.info("the senses get no glosses: --wordnet and --omw name a lexicon")

    @property
    def source(self) -> str | None:
        """The source is what the site credits for its glosses, if it has any."""
        return "WordNet (Princeton University) and the Open Multilingual Wordnet" if self._tagger else None

    def add_glosses(self, profiles: list[Profile]) -> None:
        """Add `key` and `gloss` to each sense. Both are None for one that is not in the dictionary."""
        profiles = [profile for profile in profiles if _is_in_main_language(profile["word"])]
        if self._tagger is None or not profiles:
            return
        words = [(_without_tag(profile["word"]), _examples_by_cluster(profile)) for profile in profiles]
        for profile, names in zip(profiles, self._tagger.name_clusters(words), strict=True):
            for sense, name in zip(profile["senses"], names, strict=True):
                sense["key"] = name.sense
                sense["gloss"] = name.gloss


def _is_in_main_language(word: str) -> bool:
    _, language = split_language(word, "")
    return not language


def _without_tag(word: str) -> str:
    """Return "plane" for "plane_nn"."""
    bare, _, _ = word.partition("_")
    return bare


def _examples_by_cluster(profile: Profile) -> list[list[tuple[str, int, int]]]:
    clusters = []
    for sense in profile["senses"]:
        clusters.append([(usage["text"], usage["start"], usage["end"]) for usage in sense["examples"]])
    return clusters
