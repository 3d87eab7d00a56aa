"""Open Hand History: a run of JSON objects."""
