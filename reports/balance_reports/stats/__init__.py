"""Intervals, tests and verdicts, which need only NumPy and SciPy."""
