"""The report: one document, written as Markdown and as HTML, beside a tidy CSV."""
