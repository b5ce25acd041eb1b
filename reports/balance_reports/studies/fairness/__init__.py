"""The report of `fairness`."""
