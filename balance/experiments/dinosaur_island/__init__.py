"""Experiments that only Dinosaur Island has."""
