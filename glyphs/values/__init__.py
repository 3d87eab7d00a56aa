"""What a field can show, as plain values."""
