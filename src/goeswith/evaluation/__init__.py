"""Metrics, the benchmark and its report."""
