"""These commands show one word: drift, profile and attest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from xllexeme.change.measures import MEASURES
from xllexeme.cli.flags import between_flag, model_flag, open_store, query_flags, sense_flag, word_argument
from xllexeme.cli.output import in_context, print_record, print_rows, print_scores, print_usages
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag
from xllexeme.cli.parsing.values import FOLDER, WHOLE, Choice, Real
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log

if TYPE_CHECKING:
    import pyarrow as pa

    from xllexeme.api import Store

# Characters on each side of the word.
_CONTEXT = 35
_NEIGHBOURS = 5
_ATTEST_COLUMNS = ("sense", "name", "date", "certainty", "decision", "usage", "text")


class _Drift(NamedTuple):
    """A drift is a word's scores, with the store that they come from."""

    store: "Store"
    word: str
    scores: "pa.Table"


@command(
    "xllexeme drift plane --store store/",
    "xllexeme drift plane --store english/ --beside Flugzeug --beside-store german/",
)
@word_argument
@query_flags
@flag("--by", type=Choice(MEASURES), default="shift", help="the matrix's score")
@flag("--beside", metavar="WORD", help="also show this word, such as a translation")
@flag("--beside-store", type=FOLDER, metavar="DIR", help="the store of that word, if it is another")
@model_flag
def drift(
    word: str,
    store: str,
    snapshot: int | None,
    format: str,
    by: str,
    beside: str | None,
    beside_store: str | None,
    model: str | None,
) -> None:
    """Show one word's change between every pair of periods."""
    opened = open_store(store, snapshot, model)
    if beside_store and not beside:
        raise UserError("--beside-store needs --beside, the word to show from it")
    other_store = open_store(beside_store, None) if beside_store else opened
    drifts = [_Drift(opened, word, opened.drift(word, by))]
    if beside:
        drifts.append(_Drift(other_store, beside, other_store.drift(beside, by)))
    rows = _side_by_side(*drifts) if beside else drifts[0].scores
    if len(rows) and rows["p"].null_count == len(rows) and _is_scored(drifts[0]):
        log.warning("too few documents to test: p, q and change are null")
    if format != "table":
        print_scores(opened, rows, format)
        return
    for shown in drifts:
        _print_matrix(shown, by)
    print_scores(opened, rows, format)
    for shown in drifts:
        if len(shown.scores) or not _is_scored(shown):
            _print_senses(shown.store.profile(shown.word, nearest=False))


@command("xllexeme profile plane --store store/ --between 1850 1950")
@word_argument
@query_flags
@between_flag
@model_flag
def profile(
    word: str, store: str, snapshot: int | None, format: str, between: Sequence[str] | None, model: str | None
) -> None:
    """Show one word's senses, intervals and nearest words."""
    found = open_store(store, snapshot, model).profile(word, between)
    if format != "table":
        print_record(found, format)
        return
    print_rows(found["periods"], "table")
    print()
    scores = found["scores"]
    rows = []
    for name in MEASURES:
        low, high = scores["intervals"].get(name, (None, None))
        rows.append({"score": name, "value": scores[name], "low": low, "high": high})
    print_rows(rows, "table")
    _print_senses(found)


@command("xllexeme attest plane --store store/", "xllexeme attest plane --store store/ --sense 2 -n 10")
@word_argument
@query_flags
@sense_flag
@flag("-n", type=WHOLE, default=3, help="candidates to list for each sense")
@flag("--certainty", type=Real(), default=0.5, help="how sure a candidate must be, from 0 to 1")
@model_flag
def attest(
    word: str, store: str, snapshot: int | None, format: str, model: str | None, **options: Any
) -> None:
    """List candidates for each sense's first attestation.

    `curate accept` and `curate reject` keep your decisions.
    """
    print_usages(open_store(store, snapshot, model).attest(word, **options), format, _ATTEST_COLUMNS)


def _is_scored(shown: _Drift) -> bool:
    from xllexeme.queries.word_lookup import find_any_word, is_sampled

    snapshot = shown.store.snapshot
    return is_sampled(snapshot, find_any_word(snapshot, shown.word))


def _side_by_side(first: _Drift, second: _Drift) -> "pa.Table":
    """Return both words' scores, with how far apart the words are in each period."""
    import pyarrow as pa

    from xllexeme.queries.translations import with_distances

    rows = pa.concat_tables([first.scores, second.scores])
    return with_distances(rows, (first.store.models, first.word), (second.store.models, second.word))


def _print_matrix(shown: _Drift, by: str) -> None:
    by_pair = {frozenset((row["period_a"], row["period_b"])): row[by] for row in shown.scores.to_pylist()}
    matrix = []
    for period, count in shown.store.frequencies(shown.word).items():
        cells = {other: by_pair.get(frozenset((period, other))) for other in shown.store.periods}
        matrix.append({by: period, "usages": count, **cells})
    print_rows(matrix, "table")
    print()


def _print_senses(profile: dict[str, Any]) -> None:
    """Print each sense's share of each period and its frequency there, and then the verdict on the word."""
    has_names = any(sense["name"] or sense["dismissed"] for sense in profile["senses"])
    rows = []
    for sense in profile["senses"]:
        row = {"sense": sense["sense"]}
        if has_names:
            row["name"] = (
                " ".join(filter(None, [sense["name"], sense["dismissed"] and "(dismissed)"])) or None
            )
        for period, share, rate in zip(
            profile["periods"], sense["shares"], sense["per_million"], strict=True
        ):
            row[period["period"]] = _how_common(share, rate)
        row["near"] = sense["neighbours"][:_NEIGHBOURS]
        row["example"] = in_context(sense["examples"][0], _CONTEXT)
        rows.append(row)
    print()
    print_rows(rows, "table")
    print("In brackets: usages in a million words.")
    print()
    print_record(_verdict(profile), "table")


def _how_common(share: float | None, per_million: float | None) -> str | None:
    cell = "-" if share is None else f"{share:.0%}"
    return cell if per_million is None else f"{cell} ({per_million:,.1f})"


def _verdict(profile: dict[str, Any]) -> dict[str, Any]:
    """Return those of a profile's findings that apply to the word."""
    scores = profile["scores"]
    facts = {}
    if scores["summary"]:
        facts["verdict"] = scores["summary"]
    if scores["flag"]:
        facts["look-alike"] = f"{scores['flag']}: {scores['reason']}"
    if len(profile["periods"]) > 2 and profile["turned"]:
        facts["turned"] = profile["turned"]
    earliest = profile["earliest"]
    if earliest:
        facts["earliest"] = [earliest["date"], earliest["document"], in_context(earliest, _CONTEXT).strip()]
    return facts
