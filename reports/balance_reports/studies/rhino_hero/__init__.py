"""What the reports say about Rhino Hero."""
