"""The jobs that rq runs."""
