"""Correlation: Pearson's, Spearman's, from a frequency table, and partial and multiple."""
