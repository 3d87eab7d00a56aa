"""What Railbird's web pages share: serving on loopback, the guard, and one stylesheet."""
