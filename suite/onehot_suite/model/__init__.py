"""What the YAML files hold: cases, pipelines, workloads, contracts and deviations."""
