"""Which senses a usage can have, or else why it gets none."""

from typing import NamedTuple

from xllexeme.senses.languages import Candidate, Language
from xllexeme.senses.screening.contexts import Context, ContextReader
from xllexeme.senses.screening.roles import Roles
from xllexeme.senses.targets import POS_NAMES, Target


class Screened(NamedTuple):
    """A usage with its candidates. It has none just if it has a `reason`."""

    target: Target
    candidates: list[Candidate]
    context: Context
    is_closed_class: bool
    reason: str | None = None


class Screen:
    """A filter that turns away text in another language, function words and unknown words."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._roles = Roles(language)
        self._contexts = ContextReader(language)

    def __call__(self, target: Target) -> Screened:
        """Return the target with its candidates, or with the reason why it has none."""
        context = self._contexts.read(target)
        refused = Screened(target, [], context, self._roles.is_listed(target))
        if context.is_foreign:
            return refused._replace(reason=f"the text around it is not {self._language.name}")
        candidates = self._roles.content_senses(target, self._language.candidates(target))
        if candidates is None:
            return refused._replace(reason="it is a function word here")
        if not candidates:
            kind = POS_NAMES.get(target.pos or "", "word")
            word = (target.lemma or target.form)[:80]
            return refused._replace(reason=f"the dictionary has no {kind} {word!r}")
        return refused._replace(candidates=candidates)
