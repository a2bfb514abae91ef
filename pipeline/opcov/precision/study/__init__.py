"""Running an operator on chosen inputs, and explaining the errors that came back."""
