"""Which Python runs a target: the suite's own, the user's, or one made for a release."""
