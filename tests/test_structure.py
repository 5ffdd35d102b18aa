"""How the package's files depend on each other and on the tasks. `lint-imports` checks the order of its folders."""

import ast
import inspect
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import grimp
import pytest

import tagwright
from tagwright.core.task_name import TaskName

PACKAGE = Path(tagwright.__file__).parent


def imports_by_module():
    """Imports in functions and under TYPE_CHECKING count. Those of `tagwright` do not: it only re-exports, lazily."""
    graph = grimp.build_graph("tagwright", exclude_type_checking_imports=False, cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) - {"tagwright"} for module in sorted(graph.modules)}


def test_no_files_import_each_other_in_a_circle():
    imports = imports_by_module()
    assert any(imports.values())
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        circle = reversed(error.args[1])
        pytest.fail("Each of these imports the next: " + " -> ".join(circle), pytrace=False)


def lines_about_a_task():
    """Outside the tasks' folders: those that name a task, or one of its classes such as a model or a result."""
    own_classes = set()
    for path in PACKAGE.glob("tasks/*/*.py"):
        own_classes |= {node.name for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.ClassDef)}
    for path in sorted(set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("tasks/*/*.py"))):
        tree = ast.parse(path.read_bytes())
        imported = {
            alias.name
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom) and node.module.startswith("tagwright.tasks.")
            for alias in node.names
        }
        for node in ast.walk(tree):
            names_a_task = isinstance(node, ast.Attribute) and node.attr in TaskName.__members__
            names_a_class = isinstance(node, ast.Name) and node.id in own_classes & imported
            if names_a_task or names_a_class:
                yield f"{path.relative_to(PACKAGE)}:{node.lineno}"


def test_few_lines_outside_the_tasks_folders_name_a_task():
    lines = sorted(set(lines_about_a_task()))
    assert 0 < len(lines) <= 12, lines


@pytest.mark.parametrize("name", ["load", "train", "cross_validate", "distill", "select"])
def test_an_editor_can_complete_the_public_functions(name):
    function = getattr(tagwright, name)
    signature = inspect.signature(function)
    assert signature.return_annotation not in (signature.empty, Any)
    for parameter in signature.parameters.values():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert parameter.annotation not in (parameter.empty, Any)
        assert re.search(rf"\b{parameter.name}[:`]", function.__doc__ + tagwright.train.__doc__)
