"""Exact tests: the binomial and multinomial tests, and Fisher's."""
