"""Regression and correlation."""
