"""Where an operator is built and run: on a CANN toolkit, or on our own runtime."""
