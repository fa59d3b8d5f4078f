"""The benchmarks behind the figures of docs/similarity.md."""
