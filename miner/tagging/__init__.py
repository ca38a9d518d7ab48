"""Documents to sentences and protein mentions."""

# Raise this with any change of rules or word lists: stores then know that mentions are outdated.
VERSION = 1
