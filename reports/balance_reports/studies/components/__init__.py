"""The report of `components`."""
