"""The kernel generator: formulas over an abstract field become operation counts, C and assembly."""
