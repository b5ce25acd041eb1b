"""What the reports say about Dinosaur Island."""
