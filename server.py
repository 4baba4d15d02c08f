"""The same as `python main.py --no-window`."""

import sys

from mohalla.cli import main

if __name__ == "__main__":
    main(["--no-window", *sys.argv[1:]])
