"""Where one hand ends and the next begins."""
