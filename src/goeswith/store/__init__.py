"""The model folder: versions, migrations, the user's data, and publishing."""
