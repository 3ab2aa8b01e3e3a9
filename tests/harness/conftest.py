import pytest
from toy_repository import ToyRepository
from toy_tree import ToyTree


@pytest.fixture(scope="session")
def harness_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def module_toys(tmp_path_factory, harness_cache):
    directory = tmp_path_factory.mktemp("toys")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CURVEBENCH_LOCK", str(directory / "lock"))
        yield ToyTree(directory, harness_cache)


@pytest.fixture
def toys(tmp_path, harness_cache, monkeypatch):
    monkeypatch.setenv("CURVEBENCH_LOCK", str(tmp_path / "lock"))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # the command is started many times
    return ToyTree(tmp_path, harness_cache)


@pytest.fixture
def repo(toys):
    return ToyRepository(toys.directory, toys.cache)
