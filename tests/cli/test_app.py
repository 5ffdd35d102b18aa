import subprocess
import sys

import pytest

from tests.support import ORDERS, run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "-m", "absent"], "absent: is not a model"),
        (["score", ORDERS], "orders.conll:1: has 2 of the 3 columns"),
        (["score"], "FILE"),
        (["predict", "--to", "pdf"], "pdf"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(arguments, message):
    result = run(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_help_needs_no_numpy():
    code = "import sys, tagwright.cli.app; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
