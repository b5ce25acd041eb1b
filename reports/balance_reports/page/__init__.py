"""A report as a document, and as files: its prose, numbers, charts and templates."""
