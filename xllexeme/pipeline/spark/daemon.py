"""The parent of the Python workers on one machine. Spark runs it as a program, with the driver's Python.

It is PySpark's own, with two savings: it imports the installed PySpark, since every worker would compile the
zipped one anew, and it imports once what all workers need.
"""

import gc
import sys
from importlib.util import find_spec

_SPARKS_ARCHIVES = ("pyspark.zip", "-src.zip", ".jar")


def main() -> None:
    """Fork a worker whenever Spark asks for one."""
    _prefer_installed_pyspark()
    # Only there are these libraries safe to fork.
    if sys.platform == "linux":
        _import_for_workers()

    from pyspark.daemon import manager

    manager()


def _prefer_installed_pyspark() -> None:
    with_archives = list(sys.path)
    sys.path[:] = [entry for entry in sys.path if not entry.endswith(_SPARKS_ARCHIVES)]
    if not (find_spec("pyspark") and find_spec("py4j")):
        # The driver too has them from SPARK_HOME.
        sys.path[:] = with_archives
    sys.path_importer_cache.clear()


def _import_for_workers() -> None:
    """Import, and start no pool of threads: a fork would be left without it."""
    import pyarrow
    import pyspark.worker  # noqa: F401

    import xllexeme.scoring.scorer  # noqa: F401

    # Arrow imports pandas for its first array, if that is installed.
    pyarrow.array([])
    # A search for garbage would give each worker its own copy of these pages.
    gc.freeze()


if __name__ == "__main__":
    main()
