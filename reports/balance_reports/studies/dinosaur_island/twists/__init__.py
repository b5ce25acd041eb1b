"""The report of `twists`."""
