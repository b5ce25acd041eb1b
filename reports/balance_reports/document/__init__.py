"""What a report is made of: sections, sentences, numbers and charts."""
