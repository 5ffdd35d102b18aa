import os
import pty
import select
import subprocess

from tests.support import COMMAND


def test_the_shell_colours_spans_and_recalls_lines(model_folder):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "shell", "-m", model_folder]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as shell:

        def typed(keys):
            os.write(ours, keys)
            shown = b""
            while not shown.endswith(b"> ") or (keys and b"CITY" not in shown):
                assert select.select([ours], [], [], 120)[0], shown
                shown += os.read(ours, 4096)
            return shown

        typed(b"")
        assert b"\x1b[1mLima\x1b[22m CITY " in typed(b"Send mugs to Lima\n")
        assert b"\x1b[1mOslo\x1b[22m CITY " in typed(b"\x1b[A" + b"\x7f" * 4 + b"Oslo\n")
        os.write(ours, b"\x04")
    assert shell.returncode == 0
