"""Strategies for Dinosaur Island."""
