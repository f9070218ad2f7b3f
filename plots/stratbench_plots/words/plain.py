"""Names come from files, and must not steer a terminal or break a line in two."""


def without_controls(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
