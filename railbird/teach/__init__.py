"""Teaching Railbird a client: the page, what it proposes, and trying a profile on a recording."""
