"""Writing the static site: the files of `site/`, and the data that they load."""

import os
import shutil
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import batches, positions_in
from xllexeme.common.locations import last_name
from xllexeme.common.progress import log, progress
from xllexeme.common.release import VERSION
from xllexeme.queries.any_word import Sample
from xllexeme.queries.arguments import main_pair, named_pair
from xllexeme.queries.comparability import model_labels
from xllexeme.queries.profile.judging import ScoreRow
from xllexeme.queries.profile.nearest import nearest_words
from xllexeme.queries.profile.portrait import Profile
from xllexeme.queries.profile.profiles import add_nearest, profiles, unscored_profiles
from xllexeme.queries.ranker import Ranker
from xllexeme.queries.shown_senses import shown_senses
from xllexeme.report.data_files import write_data
from xllexeme.report.destination import local_folder, replacing
from xllexeme.report.glosses import Glosser
from xllexeme.report.lists import emerging_list, rankings, turnover_list
from xllexeme.report.options import ReportOptions
from xllexeme.report.publishing import public_setting
from xllexeme.report.quotes import quoted
from xllexeme.store.parts import document_count
from xllexeme.store.snapshots import Snapshot

_SITE = Path(__file__).parent / "site"
_WORDS_IN_FILE = 20
_UNLISTED = ["p", "model"]


def write_report(snapshot: Snapshot, out: str | os.PathLike[str], options: ReportOptions) -> dict[str, Any]:
    """Write the site into a folder, and say how many words it lists and how many have a page."""
    folder = local_folder(out)
    ranker = Ranker.of(snapshot)
    between = named_pair(snapshot, options.between)
    pair = between or main_pair(ranker.coverage)
    glosser = Glosser(snapshot, options)
    ranked = rankings(ranker, between, quoting=options.quote_words > 0)
    first, *_ = ranked.values()
    for note in first.notes:
        log.info("%s", note)
    new_senses = emerging_list(snapshot, options.quote_words)
    with_new_senses = pa.array([row["word"] for row in new_senses["rows"]], pa.string())
    tables = [ranking.rows for ranking in ranked.values()]
    shown, unscored, words = _words_to_show(tables, with_new_senses, options.pages)

    with replacing(folder, ["index.html", "xllexeme"]) as scratch:
        assets = shutil.copytree(_SITE, scratch / "xllexeme", copy_function=shutil.copyfile)
        (assets / "index.html").rename(scratch / "index.html")
        for number, ranking in enumerate(ranked.values()):
            columns = ranking.rows.drop_columns(_UNLISTED).to_pydict()
            write_data(assets, f"ranking{number}", columns | {"notes": ranking.notes})
        write_data(assets, "emerging", new_senses)
        files = _write_pages(snapshot, assets, shown, unscored, glosser, options)
        turnover = turnover_list(snapshot, pair, other_pairs=not between, quote_words=options.quote_words)
        write_data(assets, "turnover", turnover)
        about = _about(snapshot) | {"glosses": glosser.source, "quoteWords": options.quote_words}
        write_data(assets, "index", {"about": about, "rankings": list(ranked), "files": list(files.items())})

    if len(files) < words:
        log.info("%s", f"the first {len(files):,} of {words:,} words have a page: --pages sets how many")
    return {"words": words, "pages": len(files), "report": str(folder.absolute() / "index.html")}


def _words_to_show(
    tables: list[pa.Table], emerging: pa.Array, most: int
) -> tuple[list[ScoreRow], list[str], int]:
    """Choose the words that stand high in any ranking, or among those with new senses.

    Return the first row of each that has one, those that have none, and the number of all words.
    """
    rows = pa.concat_tables(tables)
    places = np.concatenate([np.arange(len(listed)) for listed in (*tables, emerging)])
    words = (
        pa.chunked_array([*rows["word"].chunks, emerging]).take(np.argsort(places, kind="stable")).unique()
    )
    firsts = positions_in(words[:most], rows["word"])
    return rows.take(firsts[firsts >= 0]).to_pylist(), words[:most].filter(firsts < 0).to_pylist(), len(words)


def _write_pages(
    snapshot: Snapshot,
    assets: Path,
    shown: list[ScoreRow],
    unscored: list[str],
    glosser: Glosser,
    options: ReportOptions,
) -> dict[str, int]:
    """Write the words' profiles, several to a file, and return the number of each word's file."""
    samples = [Sample.of(snapshot, senses) for senses in shown_senses(snapshot, unscored)]
    nearest = nearest_words(
        snapshot, [row["word"] for row in shown] + unscored, [sample.word for sample in samples]
    )
    of_unscored = unscored_profiles(snapshot, samples, named_pair(snapshot, options.between))
    for profile in of_unscored:
        profile["scores"]["model"] = last_name(profile["scores"]["model"])
    files: dict[str, int] = {}
    with progress("profiling words", len(shown) + len(samples)) as update:
        for batch in chain(profiles(snapshot, shown), [of_unscored]):
            glosses_left = max(options.glosses - len(files), 0)
            glosser.add_glosses(batch[:glosses_left])
            for profile in batch:
                add_nearest(profile, nearest)
                _cut_quotations(profile, options.quote_words)
            for in_file in batches(batch, _WORDS_IN_FILE):
                # A file is numbered by how many words come before it.
                number = len(files)
                write_data(assets, f"words{number}", in_file)
                files |= {profile["word"]: number for profile in in_file}
            update(len(files))
    return files


def _cut_quotations(profile: Profile, words: int) -> None:
    profile["earliest"] = quoted(profile["earliest"], words)
    for sense in profile["senses"]:
        sense["examples"] = [quoted(usage, words) for usage in sense["examples"]]


def _about(snapshot: Snapshot) -> dict[str, Any]:
    manifest = snapshot.manifest
    return {
        "version": VERSION,
        "archive": public_setting(manifest.archive),
        "snapshot": manifest.number,
        "created": manifest.created,
        "documents": document_count(snapshot),
        "periods": list(manifest.periods.items()),
        "models": model_labels(manifest),
        "settings": {
            name: public_setting(value)
            for name, value in manifest.settings.remembered().items()
            if value or name == "seed"
        },
    }
