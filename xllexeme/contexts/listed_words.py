"""Reading the words and phrases that a user lists, as the stored sentences were read."""

import re
from collections.abc import Iterable

from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import split_language
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.occurrences import ListedWord, Step
from xllexeme.contexts.reading import read
from xllexeme.contexts.segmenting import segmenter


def parse_listed_words(listed: Iterable[str], analysis: Analysis) -> list[ListedWord]:
    """Return the distinct listed words. A lemma finds its forms, and another form all forms of its lemma."""
    distinct: dict[tuple[Step, ...] | str, ListedWord] = {}
    for entry in listed:
        name = " ".join(entry.split())
        text, language = split_language(name, analysis.language)
        steps = _steps(text, analysis.lexicon(language), analysis)
        distinct.setdefault(steps or name, ListedWord(name, steps))
    return list(distinct.values())


def _steps(text: str, lexicon: Lexicon, analysis: Analysis) -> tuple[Step, ...]:
    suffix = analysis.suffix(lexicon.language)
    if tagged := re.fullmatch(r"(\S+)_(\w+)", text):
        lemma, tag = tagged.groups()
        tag = tag.upper() if analysis.match == "lemma-pos" else tag.lower()
        return (Step(f"{lexicon.given_lemma(lemma)}_{tag}{suffix}", spelling="", gap=""),)
    text = read([text], lexicon).text
    forms, starts, lemmas = segmenter(lexicon.language)(text)
    if lemmas is None or analysis.match == "form":
        lexicon = lexicon.as_read
        bases = forms
    else:
        bases = lemmas
    steps = []
    end = 0
    for form, base, start in zip(forms.to_pylist(), bases.to_pylist(), starts.tolist(), strict=True):
        if lexicon.entry(base).word is not None:
            word = lexicon.spelling(base) if lexicon.is_lemma(base) else lexicon.word(base)
            # A spelling says nothing of its language, so in a mixed archive only the word can match.
            # Nor is the acronym US a spelling of "us".
            spelling = "" if analysis.language_field or (word.isupper() and len(word) > 1) else form.lower()
            steps.append(Step(word + suffix, spelling, "".join(text[end:start].split())))
            end = start + len(form)
    return tuple(steps)
