"""Prints three new IDs."""

from snowmint import IdGenerator

print(*IdGenerator("standard", {"worker": 1}).batch(3))
