"""Training and dating beside scikit-learn's TF-IDF ridge regression; then the whole UN archive."""

import time

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from benchmarks.common import SOTU, fresh, linked, public_data, report, un_speeches, xllexeme
from benchmarks.dating.accuracy import LETTERS
from xllexeme import dating
from xllexeme.dating.options import Options
from xllexeme.dating.texts import read_texts


def cpu_seconds(call):
    """Time a call by the CPU time of this process."""
    began = time.process_time()
    call()
    return time.process_time() - began


def read(archive):
    """Return an archive's texts and their years."""
    texts = list(read_texts(archive, Options()))
    return [text.body for text in texts], [text.year for text in texts]


def main():
    """Print both tables."""
    speeches = un_speeches()
    model = fresh("dating-model")
    peer = make_pipeline(TfidfVectorizer(token_pattern=LETTERS, min_df=2), Ridge())
    ours = cpu_seconds(lambda: dating.train(SOTU, model))
    theirs = cpu_seconds(lambda: peer.fit(*read(SOTU)))
    command = xllexeme("date", "train", SOTU, "--out", model).seconds
    rows = [{"job": "train on the addresses", "Python": ours, "ridge": theirs, "command": command}]
    for job, path in [("date one speech", speeches[0]), ("date a fifth", linked("un-fifth", speeches[::5]))]:
        ours = cpu_seconds(lambda path=path: dating.Dater.load(model).predict(path))
        theirs = cpu_seconds(lambda path=path: peer.predict(read(path)[0]))
        command = xllexeme("date", "predict", path, "--model", model).seconds
        rows.append({"job": job, "Python": ours, "ridge": theirs, "command": command})
    report("CPU seconds in Python, and seconds of the command", rows)
    seconds, summary, megabytes = xllexeme(
        "date", "train", public_data("archives", "ungdc"), "--out", fresh("dating-un")
    )
    counts = {name: summary[name] for name in ("documents", "sampled")}
    report("Training on the packed UN archive", [{**counts, "seconds": seconds, "megabytes": megabytes}])


if __name__ == "__main__":
    main()
