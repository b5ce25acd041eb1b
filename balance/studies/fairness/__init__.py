"""The study `fairness`, with the searches and checks that only it uses."""
