"""How words were named up to version 0.2.0. A store keeps those names until its next run."""

import simplemma

from xllexeme.contexts.lemmas.cues import Lemma
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.spelling.letters import typed_letters


class FormerLexicon(Lexicon):
    """The former lexicon takes simplemma's word for everything, and knows no acronyms or reforms."""

    def spelling(self, form: str) -> str:
        """Return the form without ligatures, long s, broken lines and capitals."""
        typed = typed_letters(self._whole(form), self.language)
        spelling = self._spellings.get(typed.lower(), typed.lower())
        return spelling.capitalize() if self._keep_capitals and typed[:1].isupper() else spelling

    def _lemma(self, form: str, spelling: str) -> Lemma:
        is_looked_up = self._lemmatise and spelling
        return Lemma(simplemma.lemmatize(spelling, self.language) if is_looked_up else spelling)

    def _acronym(self, form: str, ordinary: str) -> None:
        return None
