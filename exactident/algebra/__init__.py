"""Exact numbers and matrices over FLINT. Nothing here knows of models."""
