"""The paper's questions: hypotheses, graph, recovery, parameters, census."""
