"""Choose the weights of the vector scheduler by timing its output on this machine."""
