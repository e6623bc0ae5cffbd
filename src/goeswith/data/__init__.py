"""Reading catalogues, outfits, questions and photos."""
