"""Ways of playing games that several studies share."""
