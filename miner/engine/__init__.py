"""Ray actors and the run loop."""
