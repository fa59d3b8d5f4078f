"""Writing the static site: the files of `site/`, and the data that they load."""

import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import batches, positions_in
from xllexeme.common.progress import log, progress
from xllexeme.common.release import VERSION
from xllexeme.queries.arguments import main_pair, named_pair
from xllexeme.queries.comparability import model_labels
from xllexeme.queries.profile.judging import ScoreRow
from xllexeme.queries.profile.nearest import nearest_words
from xllexeme.queries.profile.portrait import Profile
from xllexeme.queries.profile.profiles import add_nearest, profiles
from xllexeme.queries.ranker import Ranker
from xllexeme.report.data_files import write_data
from xllexeme.report.destination import local_folder, replacing
from xllexeme.report.glosses import Glosser
from xllexeme.report.lists import rankings, turnover_list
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
    shown, words = _rows_to_show([ranking.rows for ranking in ranked.values()], options.pages)

    with replacing(folder, ["index.html", "xllexeme"]) as scratch:
        assets = shutil.copytree(_SITE, scratch / "xllexeme", copy_function=shutil.copyfile)
        (assets / "index.html").rename(scratch / "index.html")
        for number, ranking in enumerate(ranked.values()):
            columns = ranking.rows.drop_columns(_UNLISTED).to_pydict()
            write_data(assets, f"ranking{number}", columns | {"notes": ranking.notes})
        files = _write_pages(snapshot, assets, shown, glosser, options)
        turnover = turnover_list(snapshot, pair, other_pairs=not between, quote_words=options.quote_words)
        write_data(assets, "turnover", turnover)
        about = _about(snapshot) | {"glosses": glosser.source, "quoteWords": options.quote_words}
        write_data(assets, "index", {"about": about, "rankings": list(ranked), "files": list(files.items())})

    if len(shown) < words:
        log.info("%s", f"the first {len(shown):,} of {words:,} words have a page: --pages sets how many")
    return {"words": words, "pages": len(files), "report": str(folder.absolute() / "index.html")}


def _rows_to_show(tables: list[pa.Table], most: int) -> tuple[list[ScoreRow], int]:
    """Return the first row of each word that stands high in any ranking, and the number of all words."""
    rows = pa.concat_tables(tables)
    places = np.concatenate([np.arange(len(table)) for table in tables])
    words = rows["word"].take(np.argsort(places, kind="stable")).unique()
    return rows.take(positions_in(words[:most], rows["word"])).to_pylist(), len(words)


def _write_pages(
    snapshot: Snapshot, assets: Path, shown: list[ScoreRow], glosser: Glosser, options: ReportOptions
) -> dict[str, int]:
    """Write the words' profiles, several to a file, and return the number of each word's file."""
    nearest = nearest_words(snapshot, [row["word"] for row in shown])
    files: dict[str, int] = {}
    with progress("profiling words", len(shown)) as update:
        for batch in profiles(snapshot, shown):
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
