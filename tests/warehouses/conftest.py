"""Each engine is started when a test first needs it, on loopback alone, and stopped at the end."""

from contextlib import ExitStack
from importlib import import_module

import pytest

from tests.warehouses.engines import ALL, DuckDb
from tests.warehouses.orders import write_tables


def pytest_addoption(parser):
    parser.addoption("--engines", default=" ".join(ALL), help="Run only the tests of these.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A test belongs to its parameter `engine`, or to the engine in its file's name."""
    wanted, kept = config.getoption("engines").split(), []
    assert set(wanted) <= set(ALL), f"--engines takes some of {ALL}"
    for item in items:
        name = getattr(item, "callspec", None) and item.callspec.params.get("engine")
        name = name or next(each for each in ALL if each in item.path.name)
        item.add_marker(pytest.mark.xdist_group(name))
        kept += [item] if name in wanted else []
    items[:] = kept


class Engines(dict):
    """By name, each with the same raw tables."""

    def __init__(self, folders, running):
        self._folders, self._running = folders, running
        self._tables = write_tables(folders.mktemp("tables"))

    def __missing__(self, name):
        folder = self._folders.mktemp(name)
        if name == "duckdb":
            engine = DuckDb(folder / "warehouse.duckdb")
        else:
            server = import_module(f"tests.warehouses.servers.{name}")
            engine = self._running.enter_context(server.start(folder))
        for table, parquet in self._tables.items():
            engine.load(table, parquet)
        self[name] = engine
        return engine


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    with ExitStack() as running:
        yield Engines(tmp_path_factory, running)


@pytest.fixture(scope="module")
def engine(request, engines):
    return engines[request.param]


@pytest.fixture(scope="session")
def spark(engines):
    return engines["spark"].session
