"""Tables, pages and comparisons, made from result files and nothing else."""
