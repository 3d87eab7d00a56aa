"""Where pictures come from: screens, videos and folders."""
