"""Documents as text, Markdown, LaTeX, HTML, PDF and JSON. Renderers know blocks and no statistics."""
