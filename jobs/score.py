"""`spark-submit jobs/score.py` takes the options of `xllexeme score`."""

from xllexeme.cli.submit import submit

submit("score")
