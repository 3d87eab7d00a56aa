"""What a finished hand says about its players."""
