"""The web pages, and the JSON API that they show."""
