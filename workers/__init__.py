"""rq jobs, their dispatcher, and the supervisor of a one-machine set-up."""
