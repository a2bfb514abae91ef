"""What opcov reads and stores: settings, profiles and runs."""
