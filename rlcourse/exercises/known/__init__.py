"""The mistakes that each lesson's checks can name."""
