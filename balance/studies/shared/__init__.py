"""The batches and searches that several studies play."""
