"""The answers for every graph of a size."""
