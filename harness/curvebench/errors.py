"""Exit statuses, and the error that users can put right."""

from collections.abc import Iterable

OK = 0
FINDING = 1
UNUSABLE = 2
INCOMPLETE = 3


class UserError(Exception):
    """Wrong use or an unusable environment. The message is one line, and says what to do."""


def did_you_mean(word: str, known: Iterable[str], most: int = 3) -> str:
    """A sentence that offers the names nearest to `word`, with a space before it; or nothing."""
    import difflib

    near = difflib.get_close_matches(word.lower(), sorted(set(known) - {""}), n=most)
    return f" Did you mean {' or '.join(near)}?" if near else ""
