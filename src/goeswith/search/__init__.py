"""Ranking, filters, looks, reasons and export."""
