"""Reduces rows to the sums that several studies need. No sentence or chart is made here."""
