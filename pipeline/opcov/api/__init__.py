"""An operator's calls: their signatures, rules and data types."""
