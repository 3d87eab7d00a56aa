"""From field events to records, judged by the rules. No I/O and no clock."""
