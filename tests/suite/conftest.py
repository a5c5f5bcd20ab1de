import itertools
import json

import pytest


@pytest.fixture
def timings(tmp_path):
    """Writes a timings file from each process's median, to test what is made of one."""
    numbers = itertools.count()

    def process(seconds):
        unused = dict.fromkeys(("setup", "first_call", "fetch", "peak_bytes", "untouched"), 0)
        return {"samples": [seconds], "iterations": 1, **unused}

    def file(medians, cpu="A", workload_hash="0"):
        kinds = {"cpp": "in-house", "numpy": "in-house", "torch": "framework", "jax": "framework"}
        workload = {"call": "", "hash": workload_hash, "index_bytes": 8, "output_bytes": 64}
        data = {
            "format": 1,
            "environment": {"cpu": cpu},
            "threads": 2,
            "targets": {n: {"version": "1", "contract": "", "kind": k} for n, k in kinds.items()},
            "workloads": {"w": workload},
            "timings": [
                {
                    **{"workload": "w", "target": target, "form": "f", "regime": regime},
                    "role": "ceiling" if target == "ceiling" else "result",
                    "processes": list(map(process, seconds)),
                }
                for (target, regime), seconds in medians.items()
            ],
        }
        path = tmp_path / f"timings-{next(numbers)}.json"
        path.write_text(json.dumps(data))
        return path

    return file
