"""crypto_dh and crypto_sign: the adapters on each build of a group, and their vectors."""
