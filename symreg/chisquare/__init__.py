"""Chi-square tests and their exact counterparts."""
