"""Running a test program: watching it, reading its output, explaining its end."""
