"""From a case and a contract to a verdict: adapting, the oracle, checking."""
