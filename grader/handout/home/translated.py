"""For the scripts that an exercise hands out, which show text at once."""


def _(text: str, **values: object) -> str:
    """Mark a text that is translated when the handout is written."""
    return text.format(**values) if values else text
