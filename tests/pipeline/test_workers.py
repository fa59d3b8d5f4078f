import os

from xllexeme.pipeline.spark.tasks import renew_workers


def test_renewed_workers_are_other_processes(spark):
    def workers():
        return set(spark.parallelize(range(2), 2).map(lambda _: os.getpid()).collect())

    before = workers()
    renew_workers(spark, 2)
    assert not before & workers()
