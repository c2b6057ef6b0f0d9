"""Exact arithmetic, formulas and the blocks that every solution is made of."""
