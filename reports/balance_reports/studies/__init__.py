"""Each general study's evidence, and its report."""
