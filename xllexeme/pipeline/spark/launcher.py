"""The process of spark-submit, as a script that it runs sees it."""

import io


def is_in_cluster_mode() -> bool:
    """Say whether spark-submit has placed the driver on the cluster."""
    from pyspark.java_gateway import launch_gateway

    return launch_gateway().jvm.System.getProperty("spark.submit.deployMode") == "cluster"


class LauncherErrors(io.TextIOBase):
    """This stream is the standard error of spark-submit, which pours a script's into standard output."""

    def __init__(self) -> None:
        from pyspark.java_gateway import launch_gateway

        self._stream = launch_gateway().jvm.System.err

    def write(self, text: str) -> int:
        """Pass the text on to the JVM."""
        self._stream.print(text)
        return len(text)
