"""The web page: one JSON function, and a small server that carries it."""
