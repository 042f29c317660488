"""Finding a query's relatives: the seed index, alignment and signatures."""
