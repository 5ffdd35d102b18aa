"""Finding predicates, and the semantic roles of their arguments."""
