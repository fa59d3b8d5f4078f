"""Dictionary senses for the clusters of a profile."""

from xllexeme import senses
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code, split_language
from xllexeme.queries.profile.profiles import Profile
from xllexeme.report.options import ReportOptions
from xllexeme.store.snapshots import Snapshot


class Glosser:
    """It downloads no lexicon: one must be named, or have been fetched by `senses`."""

    def __init__(self, snapshot: Snapshot, options: ReportOptions) -> None:
        self._language = language_code(snapshot.manifest.settings.language)
        self._tagger: senses.Tagger | None = None
        if options.glosses and senses.lexicon_available(options.wordnet, options.omw, self._language):
            self._tagger = senses.Tagger.load(self._language, options.wordnet, options.omw)
        elif options.glosses:
            log.info("the senses get no glosses: --wordnet and --omw name a lexicon")

    @property
    def source(self) -> str | None:
        return "WordNet (Princeton University) and the Open Multilingual Wordnet" if self._tagger else None

    def name(self, profiles: list[Profile]) -> None:
        """Adds `key` and `gloss` to each sense. Both are None for one that is not in the dictionary."""
        profiles = [p for p in profiles if not split_language(p["word"], "")[1]]
        if self._tagger is None or not profiles:
            return
        words = [
            (
                profile["word"].partition("_")[0],
                [
                    [(u["text"], u["start"], u["end"]) for u in sense["examples"]]
                    for sense in profile["senses"]
                ],
            )
            for profile in profiles
        ]
        for profile, names in zip(profiles, self._tagger.name_clusters(words), strict=True):
            for sense, name in zip(profile["senses"], names, strict=True):
                sense |= {"key": name.sense, "gloss": name.gloss}
