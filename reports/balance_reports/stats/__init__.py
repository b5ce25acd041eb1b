"""Intervals, tests and verdicts, from NumPy and SciPy alone."""
