"""An item's tags: the shop's, or the user's own."""

import re

TAGS = "tags"


def tags_in(cell: str) -> list[str]:
    """Each once, as it was first spelt."""
    found: dict[str, str] = {}
    for tag in filter(None, (" ".join(part.split()) for part in re.split("[,;|]", cell))):
        found.setdefault(tag.casefold(), tag)
    return list(found.values())
