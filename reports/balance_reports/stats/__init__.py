"""Intervals, tests and verdicts, from NumPy and SciPy alone. `stats.verdicts` loads when first named."""
