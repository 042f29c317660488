"""The measurements quoted in the docs. Each module runs as `python -m benchmarks.NAME`."""
