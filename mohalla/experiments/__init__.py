"""Runs an experiment's trials, on this machine or on a cluster."""
