"""Reading users' tables, photos and downloads."""
