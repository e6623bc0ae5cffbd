"""From looks to product pages: exports that a shop imports, the widget, and the review."""
