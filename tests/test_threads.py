import os
import subprocess
import sys

import pytest

SEE_SETTING_AS_NUMPY_LOADS = """
import os, sys

def hook(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        print(os.environ.get("OPENBLAS_NUM_THREADS"), flush=True)
        os._exit(0)

sys.addaudithook(hook)
"""


@pytest.mark.parametrize(
    ("start", "setting"),
    [
        ("import xl_intervals.hosts.calc.worker", "1"),
        ("import xl_intervals.hosts.excel.server", "1"),
        ("from xl_intervals.cli import main; main(['demo'])", "1"),
        ("import xl_intervals.udfs", "None"),
        ("from xl_intervals import fit", "None"),
    ],
)
def test_our_own_processes_use_one_core_and_a_users_python_is_left_alone(start, setting):
    variables = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    command = [sys.executable, "-c", SEE_SETTING_AS_NUMPY_LOADS + start]
    assert subprocess.run(command, env=variables, capture_output=True, text=True).stdout.strip() == setting
