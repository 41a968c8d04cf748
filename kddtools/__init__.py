"""What an instructor runs: building the site, and releasing and grading homework."""
