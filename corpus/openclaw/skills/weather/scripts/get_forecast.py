"""Prints a made-up forecast."""

print("Dry, 18 degrees")
