"""Sweeps: one job file, run on many hosts through Ansible or Slurm, with the results merged into one database."""
