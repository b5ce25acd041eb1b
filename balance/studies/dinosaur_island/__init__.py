"""The studies of Dinosaur Island alone."""
