"""How the stages tell whoever is waiting what they are doing."""


class Progress:
    """Says nothing. A front end overrides what it wants to show."""

    def start(self, stage: str, total: float) -> None:
        """A new stage begins, with `total` units of work."""

    def update(self, done: float) -> None:
        """That many units of the current stage are done."""

    def note(self, message: str) -> None:
        """Something the user should know."""
