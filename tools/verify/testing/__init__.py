"""What the tests need to make logs. The verifier imports none of it."""
