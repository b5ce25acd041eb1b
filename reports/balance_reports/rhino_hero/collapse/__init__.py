"""The evidence and the report of `collapse`."""
