"""Runs an experiment's trials, on this machine or on a cluster."""

from engine.lab.findings import Difference, Finding, Findings
from mohalla.experiments.runner import estimate_experiment, run_experiment

__all__ = ["Difference", "Finding", "Findings", "estimate_experiment", "run_experiment"]
