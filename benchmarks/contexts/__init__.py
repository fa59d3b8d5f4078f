"""The benchmarks behind the figures of docs/words.md."""
