"""The systems in sentences, charts and a section of the report."""
