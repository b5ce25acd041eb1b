"""The study `compare`, with the searches and checks that only it uses."""
