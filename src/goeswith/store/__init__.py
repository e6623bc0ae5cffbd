"""The model folder: its versions, and publishing a new one."""
