"""A tally as plain data: the part of an inspection that a run can give as well."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from xllexeme.archive.documents import Roles
from xllexeme.archive.skips import Skips
from xllexeme.contexts.languages import language_code
from xllexeme.inspection.language import apparent_languages, by_code
from xllexeme.inspection.tally import Excerpt, Tally
from xllexeme.settings import Settings

_FIRST_LINES = 5
_LINE_CHARACTERS = 160


def facts_of(tally: Tally, rejected_by_kind: Counter[str], settings: Settings) -> dict[str, Any]:
    """Return what was counted, under the keys that `xllexeme.inspect` gives it."""
    excerpts = list(tally.excerpts.winners().values())
    languages = apparent_languages([excerpt.middle for excerpt in excerpts])
    return {
        "documents": tally.formats.total(),
        "formats": by_count(tally.formats),
        "years": {_label(*years): count for years, count in sorted(tally.years.items())},
        "date_sources": by_count(tally.date_sources),
        "fields": _fields(tally.roles),
        "first_lines": _first_lines(excerpts),
        "language": next(iter(languages), None),
        "languages": languages,
        "rejected_by_kind": by_count(rejected_by_kind),
        "skipped": skipped_rows(tally.skips),
        "warnings": _language_warnings(languages, settings) or _stated_warnings(tally, settings),
    }


def by_count(counts: Mapping[str, int], most: int | None = None) -> dict[str, int]:
    """Return counts with the highest first, and equal ones by name."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most])


def skipped_rows(skips: Skips) -> list[dict[str, Any]]:
    """Return a row for each kind of skip, with its count, its reason and an example."""
    rows = []
    for kind, count in by_count(skips.counts).items():
        example = skips.examples[kind]
        rows.append({"kind": kind, "count": count, "reason": example.reason, "example": example.file})
    return rows


def _label(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}/{last}"


def _fields(roles: Counter[Roles]) -> dict[str, dict[str, Any]]:
    """Return, for each role, how many documents took each field, and the fields that could also be meant."""
    fields = {}
    for role in Roles._fields:
        chosen: Counter[str] = Counter()
        others: set[str] = set()
        for found, documents in roles.items():
            if names := getattr(found, role):
                chosen[names[0]] += documents
                others.update(names[1:])
        if chosen:
            fields[role] = {"chosen": by_count(chosen), "candidates": sorted(others - chosen.keys())}
    return fields


def _first_lines(excerpts: list[Excerpt]) -> list[dict[str, str]]:
    """Return the openings of a few documents, from the earliest to the latest."""
    by_date = sorted(excerpts, key=lambda excerpt: (excerpt.date.first_year, excerpt.date.label, excerpt.id))
    if len(by_date) > _FIRST_LINES:
        last = len(by_date) - 1
        by_date = [by_date[number * last // (_FIRST_LINES - 1)] for number in range(_FIRST_LINES)]
    lines = []
    for excerpt in by_date:
        text = " ".join(excerpt.opening.split())
        if len(text) > _LINE_CHARACTERS:
            text = text[: _LINE_CHARACTERS - 1] + "…"
        lines.append({"id": excerpt.id, "date": excerpt.date.label, "text": text})
    return lines


def _language_warnings(languages: dict[str, int], settings: Settings) -> list[str]:
    named = language_code(settings.language)
    if settings.language_field or not languages or 3 * languages.get(named, 0) >= sum(languages.values()):
        return []
    apparent = next(iter(languages))
    return [f"the text looks like {apparent!r}, but is analysed as {named!r}: see --language"]


def _stated_warnings(tally: Tally, settings: Settings) -> list[str]:
    named = language_code(settings.language)
    others = by_code(tally.stated_languages)
    del others[named]
    if settings.language_field or not others:
        return []
    commonest = min(others, key=lambda code: (-others[code], code))
    return [
        f"{others.total():,} of the documents state another language, such as {commonest!r}, "
        f"but are analysed as {named!r}: see --language and --language-field"
    ]
