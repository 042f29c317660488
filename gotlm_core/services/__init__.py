"""Clients for UniProt and EBI. Nothing here runs unless the user asks for it."""
