"""The trained thing: search, filters, looks, reasons and saving."""
