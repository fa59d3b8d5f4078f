"""`spark-submit jobs/index.py` takes the options of `xllexeme index`."""

from xllexeme.cli.submit import submit

submit("index")
