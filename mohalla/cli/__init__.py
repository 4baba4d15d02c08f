"""The command line: one module for each group of commands."""

from mohalla.cli.app import main

__all__ = ["main"]
