"""What a build and a refresh cost on a million small files. `benchmarks.scale` measures large archives."""

import argparse
import random
import shutil

from benchmarks.common import fresh, report, xllexeme
from tests import corpus


def million(options):
    """Time a build, a refresh with nothing new, and one with a hundredth more."""
    archive = fresh("million")
    store = fresh("million-store")
    chance = random.Random(0)

    def add(numbers):
        for number in numbers:
            year = 1850 + 100 * (number // 1000 % 2)
            # Letters only, since digits in a path could be taken for a date.
            folder = archive / str(number // 1000).translate(str.maketrans("0123456789", "abcdefghij"))
            if not number % 1000:
                folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{year}_note{number}.txt").write_text(
                f"The plane {' '.join(chance.choices(corpus.COUNTRY, k=12))}."
            )

    add(range(options.files))
    settings = ["--periods", corpus.PERIODS, "--model", "small"]
    runs = {name: xllexeme("run", archive, "--store", store, *settings) for name in ("build", "no change")}
    add(range(options.files, options.files * 101 // 100))
    runs["1% more"] = xllexeme("run", archive, "--store", store)
    rows = [
        {
            "run": name,
            "seconds": done.seconds,
            "read": done.result["files_read"],
            "driver MB": done.driver_megabytes,
        }
        for name, done in runs.items()
    ]
    report(f"{options.files:,} one-sentence files", rows)
    shutil.rmtree(archive)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1_000_000)
    million(parser.parse_args())
