"""Keeps the names that packages had in the first release, for programs written against it."""

import sys
from importlib import import_module


def forward(old: str, new: str, **others: str) -> None:
    """Makes the package `new`, and each of its modules, answer to `old` too. `others` have gone elsewhere."""
    package = sys.modules[old] = import_module(new)
    modules = {name.removeprefix(f"{new}."): name for name in sys.modules if name.startswith(f"{new}.")}
    for name, home in (modules | others).items():
        sys.modules[f"{old}.{name}"] = import_module(home)
        setattr(package, name, sys.modules[home])
