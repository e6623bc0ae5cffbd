"""Living with a wardrobe: rotating it, planning days, packing, the forecast and its figures."""
