"""The rules of Rhino Hero, and a model of when its tower falls."""
