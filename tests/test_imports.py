"""Importing Tagwright changes nothing for the rest of the process, but for turning off ONNX Runtime's telemetry.

What other libraries do on import is theirs, so they are imported first. This file is also the script that does it.
"""

import ast
import csv
import gc
import json
import locale
import logging
import mimetypes
import multiprocessing
import os
import random
import signal
import socket
import subprocess
import sys
import threading
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def settings():
    import matplotlib
    import numba
    import numpy as np
    import torch
    import transformers

    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    loggers = [logger for logger in loggers if isinstance(logger, logging.Logger)]
    found = {
        **{f"${name}": value for name, value in os.environ.items()},
        "warnings": (warnings.filters, warnings.showwarning),
        "logging": [(x.name, x.level, x.handlers, x.propagate) for x in loggers if x.level or x.handlers],
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "streams": [(stream, stream.encoding, stream.errors) for stream in (sys.stdin, sys.stdout, sys.stderr)],
        "hooks": (sys.excepthook, threading.excepthook, sys.meta_path),
        "interpreter": (sys.path, sys.getrecursionlimit(), sys.getswitchinterval(), gc.isenabled(), gc.get_threshold()),
        "process": (Path.cwd(), locale.setlocale(locale.LC_ALL), socket.getdefaulttimeout(), threading.active_count()),
        "start method": multiprocessing.get_start_method(allow_none=True),
        "csv": (csv.field_size_limit(), csv.list_dialects()),
        "mimetypes": mimetypes.types_map,
        "random": (random.getstate(), np.random.get_bit_generator().state, torch.get_rng_state().tolist()),
        "numpy": (np.geterr(), np.get_printoptions()),
        "numba": {name: value for name, value in vars(numba.config).items() if name.isupper()},
        "matplotlib": dict.copy(matplotlib.rcParams),  # A plain look-up would choose a backend.
        "torch": (torch.get_num_threads(), torch.get_default_dtype(), torch.is_grad_enabled()),
        "torch's algorithms": (torch.are_deterministic_algorithms_enabled(), torch.get_float32_matmul_precision()),
        "transformers": transformers.logging.is_progress_bar_enabled(),
    }
    return {name: repr(value) for name, value in found.items()}


def import_libraries_of(path):
    for statement in ast.parse(path.read_bytes()).body:
        if isinstance(statement, ast.Import | ast.ImportFrom) and "tagwright" not in ast.unparse(statement).split()[1]:
            exec(ast.unparse(statement), {})


def changed_settings():
    package = Path(find_spec("tagwright").origin).parent
    paths = sorted(path for path in package.rglob("*.py") if path.name != "__main__.py")
    for path in paths:
        import_libraries_of(path)
    settings()  # It imports libraries too.
    del os.environ["ORT_DISABLE_TELEMETRY"]
    before = settings()
    for path in paths:
        import_module(".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"))
    after = settings()
    return sorted(name for name in before | after if before.get(name) != after.get(name))


def test_importing_every_module_changes_only_the_telemetry_setting():
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}  # ONNX Runtime is imported before Tagwright here.
    command = [sys.executable, "-P", __file__]  # Without -P, the folders beside this file could be imported.
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    assert json.loads(result.stdout) == ["$ORT_DISABLE_TELEMETRY"]


if __name__ == "__main__":
    print(json.dumps(changed_settings()))
