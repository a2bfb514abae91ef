"""Tests for upstream: gtests in the checkout's own framework, and tables for ttk."""
