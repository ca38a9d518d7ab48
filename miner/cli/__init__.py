"""The miner command. Only this package prints."""
