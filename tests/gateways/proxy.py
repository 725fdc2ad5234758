"""A real LiteLLM proxy on loopback, offline, in an environment that has no Spark."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import yaml
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

LITELLM = "litellm[proxy]==1.108.22"
ROOT = Path(__file__).parents[2]

BUNDLED = (
    "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "MODEL_COST_MAP",
    "POLICY_TEMPLATES",
)  # fmt: skip

# It stands in for the bucket or the database that a real proxy logs to.
_RECORDER = """
import json
from litellm.integrations.custom_logger import CustomLogger

class Recorder(CustomLogger):
    async def async_log_success_event(self, kwargs, response_obj, start_time, end_time):
        with open("logs/proxy.jsonl", "a") as file:
            file.write(json.dumps(kwargs["standard_logging_object"], default=str) + "\\n")

    async_log_failure_event = async_log_success_event

recorder = Recorder()
"""


def patiently(*errors):
    retry = retry_if_exception_type(errors)
    return Retrying(retry=retry, stop=stop_after_delay(600), wait=wait_fixed(0.5), reraise=True)


def installed(cache, *arguments):
    """Installs into the environment in `cache`, made if need be, and gives its interpreter."""
    python, uv = cache / "bin" / "python", shutil.which("uv")
    install = [uv, "pip", "install", "--python", python] if uv else [python, "-m", "pip", "install"]
    if not python.exists():
        bare = ["--without-pip"] if uv else []
        subprocess.run([sys.executable, "-m", "venv", *bare, cache], check=True)
    subprocess.run([*install, "--quiet", *arguments], check=True)
    return python


def environment(cache, target):
    """LiteLLM is kept in `cache` between runs. nirboard goes into `target`, as the docs say."""
    installed(cache, LITELLM)
    installed(cache, "--no-deps", "--target", target, ROOT)


@contextmanager
def running(cache, folder, replies, fallbacks):
    """`replies` gives each model its one answer. Logs go to `folder`/logs."""
    environment(cache, folder / "installed")
    key = f"sk-{secrets.token_hex(16)}"
    _configure(folder, replies, fallbacks)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = {f"LITELLM_LOCAL_{name}": "True" for name in BUNDLED} | {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "PYTHONPATH": str(folder / "installed"),
        "LITELLM_MODE": "PRODUCTION",  # so that it looks for no .env file
        "LITELLM_MASTER_KEY": key,
        "NIRBOARD_ALLOCATION": str(folder / "allocation.json"),
    }
    command = [cache / "bin" / "litellm", "--config", "proxy.yaml", "--host", "127.0.0.1"]
    with (folder / "output.txt").open("w") as output:
        proxy = subprocess.Popen(
            [*command, "--port", str(port)], cwd=folder, env=variables, stdout=output, stderr=output
        )
    options = {"headers": {"Authorization": f"Bearer {key}"}, "trust_env": False, "timeout": 120}
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", **options) as client:
            for attempt in patiently(httpx.TransportError):
                with attempt:
                    assert proxy.poll() is None, (folder / "output.txt").read_text()
                    client.get("/health/liveliness").raise_for_status()
            yield client
    finally:
        proxy.kill()
        proxy.wait()


def _configure(folder, replies, fallbacks):
    mocked = {"model": "openai/gpt-4o-mini", "api_key": "none"}
    settings = {
        "model_list": [
            {"model_name": name, "litellm_params": mocked | {"mock_response": reply}}
            for name, reply in replies.items()
        ],
        "litellm_settings": {"callbacks": ["nirboard.gateways.litellm.hook", "recorder.recorder"]},
        "router_settings": {"num_retries": 0, "disable_cooldowns": True, "fallbacks": fallbacks},
    }
    (folder / "logs").mkdir()
    (folder / "recorder.py").write_text(_RECORDER)
    (folder / "proxy.yaml").write_text(yaml.safe_dump(settings))


def await_logs(folder, sessions):
    """The proxy logs after it answers. Waits until each of `sessions` has its last record."""
    for attempt in patiently(AssertionError, FileNotFoundError, ValueError):
        with attempt:
            lines = (folder / "logs" / "proxy.jsonl").read_text().splitlines()
            logged = [json.loads(line)["trace_id"] for line in lines]
            assert all(logged.count(name) >= records for name, records in sessions.items())
