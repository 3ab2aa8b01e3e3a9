"""Constants from the definition of a curve: endomorphisms, lattices, rounding and tables."""
