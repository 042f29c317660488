"""Sequences, identifiers, labelled tables and annotation files, read into typed records."""
