"""The mulx/adx back end: saturated 64-bit words with exact upper bounds, reduced lazily."""
