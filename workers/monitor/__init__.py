"""Logs, heartbeats and health."""
