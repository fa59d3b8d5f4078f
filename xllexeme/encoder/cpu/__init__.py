"""Running a network on a CPU, in fp32 or int8, with ONNX Runtime and without torch."""

import os

# ONNX Runtime reports to its makers unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
