"""What the curves of one shape share: their kernels, constants, shared C and hard inputs."""
