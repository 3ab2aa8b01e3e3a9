"""The oracle: textbook affine arithmetic on GMP. It shares nothing with the kernel generator."""
