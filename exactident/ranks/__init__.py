"""Prove bounds on one unfolding's rank, and record the proof."""
