"""Self-contained HTML pages: galleries and the benchmark report."""
