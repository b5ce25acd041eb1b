"""What is measured of Rhino Hero."""
