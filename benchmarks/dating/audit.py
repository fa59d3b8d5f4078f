"""What `date audit` finds when some dates are moved by a century, and its false alarms."""

import random

from benchmarks.common import SOTU, fresh, public_data, report, un_speeches, write_rows
from xllexeme import dating
from xllexeme.archive.metadata.dates import LAST_YEAR
from xllexeme.dating.options import Options
from xllexeme.dating.texts import read_texts


def audit(name, texts, share, seed):
    """Move a share of the dates by a century, and count what an audit lists."""
    chance = random.Random(seed)
    moved = {text.id for text in chance.sample(texts, round(share * len(texts)))}
    rows = []
    for text in texts:
        year = text.date.first_year
        if text.id in moved:
            year += chance.choice([-100, 100]) if year + 100 <= LAST_YEAR else -100
        rows.append({"id": text.id, "date": str(year), "author": text.author, "text": text.body})
    listed = {row["document"] for row in dating.audit(write_rows(fresh("misdated"), rows))}
    counts = {"moved": len(moved), "found": len(listed & moved), "false alarms": len(listed - moved)}
    return {"archive": name, "documents": len(texts), **counts}


def main():
    """Print a table for each share of moved dates."""
    sources = {
        "State of the Union": SOTU,
        "ELTeC English": public_data("archives", "eltec-eng"),
        "ELTeC Romanian": public_data("archives", "eltec-rom"),
    }
    archives = {name: list(read_texts(source, Options())) for name, source in sources.items()}
    speeches = (text for file in un_speeches()[::10] for text in read_texts(file, Options()))
    archives["UN, a tenth"] = [text._replace(author=text.id.partition("_")[0]) for text in speeches]
    for seed, share in enumerate((0, 0.05, 0.2), 20):
        report(f"{share:.0%} moved", [audit(name, texts, share, seed) for name, texts in archives.items()])


if __name__ == "__main__":
    main()
