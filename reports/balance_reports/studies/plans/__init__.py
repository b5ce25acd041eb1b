"""The evidence, the verdicts and the report of `plans`."""
