"""One page for the lecturer: what to reteach, how the class did, and what needs a person."""
