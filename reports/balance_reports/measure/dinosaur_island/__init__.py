"""What is measured of Dinosaur Island."""
