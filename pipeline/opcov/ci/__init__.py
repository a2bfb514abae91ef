"""What a pull request is judged by: gates, changed lines and reports."""
