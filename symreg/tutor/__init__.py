"""What a tutor does with the sheets: solves from any givens, marks work and sets practice."""
