"""BioGRID and NCBI Gene, compiled into gene names and known pairs."""
