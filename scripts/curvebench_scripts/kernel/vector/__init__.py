"""The AVX2 back end: four field elements side by side, in limbs of double-precision numbers."""
