"""What people call the columns of a protein table, best name first."""

ID_HEADERS = (
    *("id", "protein id", "accession", "acc", "entry", "uniprot", "uniprot id", "uniprot ac"),
    *("uniprot accession", "accession number", "identifier", "sequence id", "seq id", "sid"),
    *("protein", "name", "entry name", "header", "gene", "gene id", "gene name"),
)
SEQUENCE_HEADERS = (
    *("protein sequence", "amino acid sequence", "aa sequence", "protein seq", "aa seq"),
    *("sequence", "sequence aa", "sequences", "seq", "translation", "peptide"),
)
DESCRIPTION_HEADERS = ("description", "protein name", "protein names", "product")
LABEL_HEADERS = (
    *("labels", "label", "locations", "location", "subcellular location"),
    *("subcellular locations", "subcellular localization", "subcellular localisation"),
    *("localization", "localisation", "localizations", "localisations"),
    *("compartment", "compartments", "class", "classes"),
)
FOLD_HEADERS = ("fold", "cv fold", "partition")
