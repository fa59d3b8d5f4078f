"""A query's time goes mostly to imports."""

import subprocess
import sys

import pytest

_PROGRAM = """
import sys
from xllexeme.cli.main import main

status = main(sys.argv[1:])
print(status, {"pandas", "pyspark", "torch"} & set(sys.modules))
"""


@pytest.mark.parametrize("query", [["top"], ["turnover"], ["usages", "plane"], ["profile", "plane"]])
def test_a_query_imports_no_library_that_it_does_not_use(store, query):
    pytest.importorskip("pandas")
    command = [sys.executable, "-c", _PROGRAM, *query, "--store", store.snapshot.folder.uri("")]
    assert subprocess.check_output(command, text=True).splitlines()[-1] == "0 set()"
