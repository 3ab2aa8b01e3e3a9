"""From implementation directories to programs: each one linked with the driver."""
