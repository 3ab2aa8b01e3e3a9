"""Search for the fastest order of each vector kernel on this machine, and store it in configs/cpus."""
