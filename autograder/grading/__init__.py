"""`rlcourse grade`: read a hand-in, rebuild the lesson around it, run and judge it, record it, report it."""
