"""The parent of the Python workers on one machine. Spark runs it as a program, with the driver's Python.

It is PySpark's own, but imports the installed PySpark: every worker would compile the zipped one anew.
"""

import sys
from importlib.util import find_spec

_SPARKS_ARCHIVES = ("pyspark.zip", "-src.zip", ".jar")


def main() -> None:
    """Fork a worker whenever Spark asks for one."""
    with_archives = list(sys.path)
    sys.path[:] = [entry for entry in sys.path if not entry.endswith(_SPARKS_ARCHIVES)]
    if not (find_spec("pyspark") and find_spec("py4j")):
        # The driver too has them from SPARK_HOME.
        sys.path[:] = with_archives
    sys.path_importer_cache.clear()

    from pyspark.daemon import manager

    manager()


if __name__ == "__main__":
    main()
