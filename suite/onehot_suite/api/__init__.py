"""The public functions. The command, the pytest plugin and a notebook all call these."""
