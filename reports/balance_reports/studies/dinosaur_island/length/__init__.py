"""The report of `length`."""
