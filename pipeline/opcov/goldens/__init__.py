"""Checking launches against an operator's golden, and launching a kernel from a row of a table."""
