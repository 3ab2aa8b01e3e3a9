"""One module for each command: see cli.py. Modules that start with an underscore hold what they share."""
