"""What is measured and said of Dinosaur Island, and its own studies."""
