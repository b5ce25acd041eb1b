"""The evidence and the report of `checkup`."""
