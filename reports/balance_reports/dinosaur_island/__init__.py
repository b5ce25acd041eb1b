"""The figures and report text for Dinosaur Island, and its own studies."""
