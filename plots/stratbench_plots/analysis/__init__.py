"""From samples to decisions. Nothing here draws, prints or runs anything."""
