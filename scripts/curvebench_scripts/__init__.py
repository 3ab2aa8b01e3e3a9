"""The big-integer model, constant derivation and the kernel generator."""
