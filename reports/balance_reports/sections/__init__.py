"""The sections and sentences that several reports share."""
