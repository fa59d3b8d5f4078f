"""`spark-submit jobs/extract.py` takes the options of `xllexeme extract`."""

from xllexeme.cli.submit import submit

submit("extract")
