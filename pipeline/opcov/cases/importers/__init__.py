"""Other tools' case files. Their cells are data: nothing in them is evaluated or opened."""
