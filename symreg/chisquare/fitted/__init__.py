"""Fitted distributions: their parameters, and the probability of each class."""
