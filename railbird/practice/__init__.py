"""The practice table: hand records played out as a poker client would show them."""
