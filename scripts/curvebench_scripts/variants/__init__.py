"""One module for each curve. Its `files()` gives every generated file and link of its directories."""
