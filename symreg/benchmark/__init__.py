"""`symreg benchmark`: speed and accuracy beside other tools, measured in one run on the same work."""
