"""The experiment of Ciobanu et al. (2013), on the Romanian of 1648, of the ELTeC novels and of today."""

from benchmarks.common import fresh, public_data, report, write_rows
from xllexeme import dating
from xllexeme.dating.options import Options
from xllexeme.dating.paper.chunks import cut
from xllexeme.dating.texts import read_texts

PERIODS = "1600-1699,1850-1920,1980-2029"
# The treebank of today's Romanian dates nothing, so all of it gets one nominal year.
TODAY = "2000"
SHOWN = ("method", "split", "texts", "accuracy", "balanced_accuracy")


def documents():
    """Gather the Romanian texts of all three periods."""
    old = read_texts(public_data("archives", "ud-romanian-nonstandard"), Options(), undated=True)
    # Both parts of the New Testament are one book, and so one author. The folklore beside it is undated.
    rows = [
        {"id": text.id, "date": "1648", "author": "New Testament", "text": text.body}
        for text in old
        if text.date.first_year == 1648
    ]
    for text in read_texts(public_data("archives", "eltec-rom"), Options()):
        rows.append({"id": text.id, "date": text.date.label, "author": text.author, "text": text.body})
    # Its documents are a few sentences each, so each file is joined into one.
    for file in sorted(public_data("archives", "ud-romanian-rrt").glob("*.conllu")):
        joined = "\n\n".join(text.body for text in read_texts(file, Options(), undated=True))
        rows.append({"id": file.name, "date": TODAY, "author": "RRT", "text": joined})
    return rows


def balanced(rows):
    """Keep a passage from each of four novels in place of a hundred, so that the periods are of one size."""
    novels = sorted((row for row in rows if row["date"] not in ("1648", TODAY)), key=lambda row: row["date"])
    passages = [row | {"text": cut(row["text"], "ro", 450)[1]} for row in novels[12::25]]
    return [row for row in rows if row not in novels] + passages


def compare(title, archive, **settings):
    """Report the accuracy of all three methods on an archive."""
    rows = dating.evaluate(archive, method="paper,bayes,default", language="ro", **settings)
    report(title, [{name: row[name] for name in SHOWN} for row in rows])


def main():
    """Print every table."""
    rows = documents()
    everything = write_rows(fresh("romanian"), rows)
    even = write_rows(fresh("romanian-even"), balanced(rows))
    compare("Every text, 500 sentences a chunk", everything, split="chunk", periods=PERIODS)
    small = {"periods": PERIODS, "chunk_sentences": 50}
    compare("Periods of one size, 50 sentences a chunk", even, split="chunk,document", **small)
    report("Their features", dating.features(even, even.with_suffix(".svg"), language="ro", **small))
    report("Their control", dating.control(even, language="ro", chunk_sentences=50))
    compare(
        "The novels alone, in periods of 20 years",
        public_data("archives", "eltec-rom"),
        split="chunk,document,author",
    )
    report("Their control", dating.control(public_data("archives", "eltec-rom"), language="ro"))


if __name__ == "__main__":
    main()
