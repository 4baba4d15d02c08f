"""Prints the manual's table of effects from the registry. A test fails until the manual holds every row."""

import mohalla.rules  # noqa: F401 (importing the rules fills the registry)
from engine.rules.effect import catalogue

if __name__ == "__main__":
    print("| Effect | Does |\n|---|---|")
    for usage, does in catalogue().items():
        print(f"| `{usage}` | {does} |")
