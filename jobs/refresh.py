"""`spark-submit jobs/refresh.py` takes the options of `xllexeme run`."""

from xllexeme.cli.submit import submit

submit("run")
