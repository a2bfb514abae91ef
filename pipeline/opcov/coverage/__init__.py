"""From counters to counts and reports. gcov checks the counts; gcovr writes Cobertura."""
