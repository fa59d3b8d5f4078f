"""The static site. Its data is in script files, since a page opened from disk may not fetch."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.api import Store
from xllexeme.common.columns import batches, positions_in
from xllexeme.common.progress import log, progress
from xllexeme.common.release import VERSION
from xllexeme.queries.profile.nearest import nearest_words
from xllexeme.queries.profile.profiles import add_nearest, profiles
from xllexeme.queries.ranking import Ranker
from xllexeme.queries.top import main_pair
from xllexeme.report.destination import local_folder, replacing
from xllexeme.report.glosses import Glosser
from xllexeme.report.lists import rankings, turnover_list
from xllexeme.report.options import ReportOptions
from xllexeme.report.publishing import model_labels, public_setting
from xllexeme.report.quotes import quoted
from xllexeme.store.parts import document_count

_SITE = Path(__file__).parent / "site"
_WORDS_IN_FILE = 20
_UNLISTED = ["p", "model"]


def write_report(store: Store, out: str | os.PathLike[str], options: ReportOptions) -> dict[str, Any]:
    """Write the site into a folder, and say how many words it lists and how many have a page."""
    folder, ranker = local_folder(out), Ranker.of(store.snapshot)
    between = store.pair(options.between) if options.between else None
    pair = between or main_pair(ranker.coverage)
    glosser = Glosser(store.snapshot, options)
    ranked = rankings(ranker, between, quoting=options.quote_words > 0)
    for note in next(iter(ranked.values())).notes:
        log.info("%s", note)
    with replacing(folder, ["index.html", "xllexeme"]) as scratch:
        assets = shutil.copytree(_SITE, scratch / "xllexeme", copy_function=shutil.copyfile)
        (assets / "index.html").rename(scratch / "index.html")
        for number, (rows, notes) in enumerate(ranked.values()):
            write_data(
                assets, f"ranking{number}", rows.drop_columns(_UNLISTED).to_pydict() | {"notes": notes}
            )
        shown, words = _rows_to_show([own.rows for own in ranked.values()], options.pages)
        files = _write_words(store, assets, shown, glosser, options)
        write_data(assets, "turnover", turnover_list(store.snapshot, pair, not between, options.quote_words))
        about = _about(store) | {"glosses": glosser.source, "quoteWords": options.quote_words}
        write_data(assets, "index", {"about": about, "rankings": list(ranked), "files": list(files.items())})
    if len(shown) < words:
        log.info(
            "the first %s of %s words have a page: --pages sets how many", f"{len(shown):,}", f"{words:,}"
        )
    return {
        "words": words,
        "pages": len(files),
        "report": str(folder.absolute() / "index.html"),
    }


def write_data(assets: Path, name: str, content: Any) -> None:
    """As one string of ASCII, which a browser parses faster than code and can never run."""
    text = json.dumps(_rounded(content), separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    (assets / f"{name}.js").write_text(f"receive({json.dumps(name)},{json.dumps(text)});\n", "ascii")


def _rounded(content: Any) -> Any:
    if isinstance(content, float):
        return float(f"{content:.4g}")
    if isinstance(content, dict):
        return {name: _rounded(value) for name, value in content.items()}
    return [_rounded(value) for value in content] if isinstance(content, list | tuple) else content


def _rows_to_show(tables: list[pa.Table], most: int) -> tuple[list[dict[str, Any]], int]:
    """For the words that stand highest in any ranking, their row in the first one. Also counts all."""
    rows = pa.concat_tables(tables)
    places = np.concatenate([np.arange(len(table)) for table in tables])
    words = rows["word"].take(np.argsort(places, kind="stable")).unique()
    return rows.take(positions_in(words[:most], rows["word"])).to_pylist(), len(words)


def _write_words(
    store: Store, assets: Path, shown: list[dict[str, Any]], glosser: Glosser, options: ReportOptions
) -> dict[str, int]:
    """Returns the number of each word's file."""
    nearest, files = nearest_words(store.snapshot, [row["word"] for row in shown]), dict[str, int]()
    with progress("profiling words", len(shown)) as update:
        for batch in profiles(store.snapshot, shown):
            glosser.name(batch[: max(options.glosses - len(files), 0)])
            for profile in batch:
                add_nearest(profile, nearest)
                profile["earliest"] = quoted(profile["earliest"], options.quote_words)
                for sense in profile["senses"]:
                    sense["examples"] = [quoted(usage, options.quote_words) for usage in sense["examples"]]
            for own in batches(batch, _WORDS_IN_FILE):
                write_data(assets, f"words{len(files)}", own)
                files |= dict.fromkeys((profile["word"] for profile in own), len(files))
            update(len(files))
    return files


def _about(store: Store) -> dict[str, Any]:
    manifest = store.snapshot.manifest
    return {
        "version": VERSION,
        "archive": public_setting(manifest.archive),
        "snapshot": manifest.number,
        "created": manifest.created,
        "documents": document_count(store.snapshot),
        "periods": list(manifest.periods.items()),
        "models": model_labels(manifest),
        "settings": {
            name: public_setting(value)
            for name, value in manifest.settings.remembered().items()
            if value or name == "seed"
        },
    }
