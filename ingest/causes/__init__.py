"""Causes read from a note's text: `citations` gathers the evidence, and `scoring` weighs it."""
