"""A report as files: HTML, SVG and CSV."""
