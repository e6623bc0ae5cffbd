"""The pieces that are asked about, the request, filters, and what the public may see."""
