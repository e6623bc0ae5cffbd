"""What `goeswith` exports. The command line and the server are thin callers of it."""
