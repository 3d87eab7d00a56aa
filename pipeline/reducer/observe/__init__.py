"""What a hand's field events show."""
