"""Graph, prior, item families and population tensor; a model to and from its canonical object."""
