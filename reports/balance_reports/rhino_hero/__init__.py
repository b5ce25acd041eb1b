"""What is measured and said of Rhino Hero, and its own studies."""
