"""Runs the command line, as `python -m balance`."""

from balance.cli import main

main()
