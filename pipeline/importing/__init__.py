"""Histories from files, folders and archives into the store."""
