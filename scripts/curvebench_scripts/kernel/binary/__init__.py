"""The carry-less back ends: formulas over F_{2^m} as PCLMULQDQ and VPCLMULQDQ code."""
