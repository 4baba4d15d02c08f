"""Ray is an optional extra, so this is left out of the usual run. CI installs it and runs: pytest -m ray"""

import subprocess
import sys

import pytest

from mohalla import run_experiment
from tests.support import ROOT, cli, unused_port
from tests.test_experiments import SMALL

pytestmark = pytest.mark.ray


@pytest.fixture
def cluster(monkeypatch):
    # With clusters "off", Ray takes the loopback address for its own, and does not look for another.
    settings = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0", "PYTHONPATH": str(ROOT)}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    command = [sys.executable, ROOT / "tests/ray_head.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as head:
        yield head.stdout.readline().strip()


def test_a_ray_cluster_gives_the_same_results_as_local_processes(cluster, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL)
    assert cluster.startswith("127.0.0.1:")
    assert cli("experiment", "small.toml", "--ray", cluster, "--out", "there").status == 0
    run_experiment("small.toml", "here", workers=1)
    assert (tmp_path / "there/runs.csv").read_text() == (tmp_path / "here/runs.csv").read_text()
    assert "No Ray cluster answers" in cli("experiment", "small.toml", "--ray", f"127.0.0.1:{unused_port()}").err
