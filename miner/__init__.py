"""Find protein-protein interactions that PubMed reports and BioGRID lacks."""
