"""The study `difficulty`, with the search that only it uses."""
