"""Reduces rows to each study's evidence. No sentence or chart is made here."""
