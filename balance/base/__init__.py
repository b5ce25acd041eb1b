"""Options, the user's files and progress: what every layer uses."""
