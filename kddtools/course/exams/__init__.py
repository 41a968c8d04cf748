"""Exam papers and quizzes for an LMS, made from the questions of the drills and the sheets."""
