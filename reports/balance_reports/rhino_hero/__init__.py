"""The figures and report text for Rhino Hero, and its own studies."""
