"""Documents to sentences and protein mentions."""
