"""A lesson as a Gradescope autograder.

Gradescope unpacks the zip in ROOT/source and runs setup.sh once, which makes ROOT/runtime. For each hand-in it
fills ROOT/submission, runs ROOT/run_autograder as root, and reads ROOT/results/results.json.
"""
