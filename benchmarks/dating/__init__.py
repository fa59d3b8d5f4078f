"""The benchmarks behind the figures of docs/dating.md."""
