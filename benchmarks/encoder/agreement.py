"""How far two models agree on the `shift` of an archive's words. By default: `fast` and `small` on novels."""

import argparse
import random

import numpy as np
from scipy.stats import spearmanr

from benchmarks.common import fresh, public_data, report
from xllexeme import Store, run
from xllexeme.pipeline.spark.session import spark_context

# The student learnt from no novel.
NOVELS = {"eltec-eng": "en", "eltec-rom": "ro"}
NOVEL_PERIODS = "1840-1889,1890-1920"


def scores(archive, **settings):
    """Return the row of each word that a run scores in its main pair of periods."""
    folder = fresh("agreement")
    run(archive, folder, stages=["extract", "encode", "score"], deepen=0, **settings)
    store = Store.open(folder)
    rows = store.top(None, between=[store.periods[0], store.periods[-1]], by="shift").to_pylist()
    return {row["word"]: row for row in rows}


def compare(archive, options, **settings):
    """Run the student on the whole vocabulary, and the teacher on words drawn from it."""
    student = scores(archive, model=options.student, sample=options.sample, **settings)
    words = sorted(student)
    if 0 < options.words < len(words):
        words = random.Random(0).sample(words, options.words)
        settings["words"] = words
    teacher = scores(archive, model=options.teacher, sample=options.sample, **settings)
    words = [word for word in words if word in teacher]
    row = {"archive": str(archive).rpartition("/")[2], "words": len(words)}
    for measure in ("shift", "apd"):
        found, wanted = (np.array([rows[word][measure] for word in words]) for rows in (student, teacher))
        row[f"{measure}: Spearman"] = float(spearmanr(found, wanted).statistic)
        row[f"{measure}: ratio of means"] = float(found.mean() / wanted.mean())
    return row


def main():
    """Print a row for each archive."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", help="default: ELTeC's English and Romanian novels")
    parser.add_argument("--student", default="fast")
    parser.add_argument("--teacher", default="small")
    parser.add_argument("--periods", help="the first and the last are compared")
    parser.add_argument("--language", default="en")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--words", type=int, default=300, help="how many words to draw, or 0 for all")
    options = parser.parse_args()
    if options.archive:
        archives = {options.archive: options.language}
        periods = options.periods
    else:
        packed = {name: next(public_data("archives", name).glob("*.tar.xz")) for name in NOVELS}
        archives = {packed[name]: language for name, language in NOVELS.items()}
        periods = options.periods or NOVEL_PERIODS
    with spark_context(None, {}, verbose=False):
        rows = [compare(path, options, periods=periods, language=code) for path, code in archives.items()]
    report(f"{options.student} against {options.teacher}", rows)


if __name__ == "__main__":
    main()
