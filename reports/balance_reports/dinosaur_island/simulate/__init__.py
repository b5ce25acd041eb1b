"""The sections of `simulate`."""
