"""The evidence and the report of `calibrate`."""
