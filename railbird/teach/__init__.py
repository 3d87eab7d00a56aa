"""Mending the profile of a client: the page, and trying a profile on a recording."""
