"""The annotated protein store and the ontology, and building both from their sources."""
