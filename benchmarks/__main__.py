"""python -m benchmarks [NAME ...] runs those that are named, or else all that need no model."""

import argparse
from importlib import import_module

WITHOUT_A_MODEL = (
    *("tick", "aging", "chain", "crowd", "audience", "readers", "launch"),
    *("recall", "servers", "show", "episodes", "tables", "choices", "casts"),
)
WITH_A_MODEL = ("situations", "screening", "goals", "day", "hosted", "model_time", "speedup", "speaking")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(WITHOUT_A_MODEL + WITH_A_MODEL))
    names = parser.parse_args().names or WITHOUT_A_MODEL
    if unknown := set(names) - {*WITHOUT_A_MODEL, *WITH_A_MODEL}:
        parser.error(f"there is no benchmark {min(unknown)}. Choose from {', '.join(WITHOUT_A_MODEL + WITH_A_MODEL)}.")
    for name in names:
        benchmark = import_module(f"benchmarks.{name}")
        print(f"\n{name}: {str(benchmark.__doc__).splitlines()[0]}", flush=True)
        for line in benchmark.run():
            print(f"  {line}", flush=True)
