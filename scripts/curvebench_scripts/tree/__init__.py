"""From kernels and constants to the files and links of implementation directories."""
