import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.nightly
@pytest.mark.parametrize(
    "proofs", sorted(Path(__file__).parent.glob("*_set_proofs.py")), ids=lambda path: path.stem
)
def test_each_wrong_kernel_has_a_call_that_proves_it_wrong(proofs, compile_c):
    library = compile_c(proofs.with_name(proofs.name.replace("_proofs.py", ".c")))
    ran = subprocess.run([sys.executable, proofs, library], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
