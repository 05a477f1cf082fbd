"""Release and grading. The student edition leaves this package out."""
