"""The studies of Rhino Hero alone."""
