"""A checkout as git sees it: its changes, and the patch."""
