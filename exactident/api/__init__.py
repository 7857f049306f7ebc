"""The public functions. They take whatever `load` reads; the layers below take only models."""
