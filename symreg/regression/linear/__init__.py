"""Any model that is linear in its coefficients, fitted from its matrix of cross products."""
