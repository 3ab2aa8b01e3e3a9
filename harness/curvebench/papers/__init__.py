"""The experiments behind `curvebench papers` that a plain run does not make."""
