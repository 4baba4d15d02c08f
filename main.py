"""Runs Mohalla from a checkout. `python main.py --help` lists what it can do."""

from mohalla.cli import main

if __name__ == "__main__":
    main()
