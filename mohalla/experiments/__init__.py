"""Running an experiment's trials, here or on a cluster."""

from mohalla.experiments.runner import Finding, run_experiment

__all__ = ["Finding", "run_experiment"]
