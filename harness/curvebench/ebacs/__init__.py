"""To and from eBACS: new implementations, submissions, and SUPERCOP's data files."""
