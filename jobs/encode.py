"""`spark-submit jobs/encode.py` takes the options of `xllexeme encode`."""

from xllexeme.cli.submit import submit

submit("encode")
