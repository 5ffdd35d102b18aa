"""How the package's files depend on each other. The order of its folders is checked by `lint-imports`."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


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
