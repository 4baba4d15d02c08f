"""Schemathesis against the real program on loopback: no request makes it fail, and every answer fits its schema."""

import shutil
import subprocess
import sys

from tests.support import OnAir

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_api_keeps_to_its_schema(_three_days, tmp_path):
    with OnAir(shutil.copytree(_three_days, tmp_path / "town"), "--no-window", "--llm", "offline") as air:
        air.post("/api/pause", json={"on": True})
        (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.name" = "neha"\n"path.other" = "rohan"\n')
        options = ["--checks", CHECKS, "--phases", "fuzzing", "--max-examples", "5", "--seed", "1"]
        options += ["--suppress-health-check", "all", "--generation-database", "none", "--request-timeout", "60"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{air.url}/openapi.json", *options]
        run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert run.returncode == 0, run.stdout + run.stderr
        assert f"Tested: {sum(map(len, air.get('/openapi.json').json()['paths'].values()))}" in run.stdout
        assert air.get("/api/health").is_success
        assert "Traceback" not in air.output
