"""Processes that run a student's code. They know nothing of grades, and send back only JSON."""
