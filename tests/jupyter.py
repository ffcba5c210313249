"""A real Jupyter server on this machine, with all its settings in one folder."""

import json
import os
import secrets
import subprocess
import sys
import sysconfig
import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from grader import api
from tests.kit import environment, write

# By default, JupyterLab asks the internet for news, updates and extensions.
OFFLINE = {
    "news_url": None,
    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "extension_manager": "readonly",
}


class JupyterServer:
    def __init__(self, folder, with_lab=False):
        self.folder, self.with_lab, self.token = folder, with_lab, secrets.token_hex()
        self.variables = {
            "HOME": folder,
            "QUEENS_CACHE": api.sandbox().parent,
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
            "JUPYTER_CONFIG_DIR": folder / "user",
            "JUPYTER_CONFIG_PATH": folder / "site",
            "JUPYTER_DATA_DIR": folder / "data",
            "JUPYTER_RUNTIME_DIR": folder / "runtime",
        }

    def start(self):
        settings = {
            "ServerApp": {
                "ip": "127.0.0.1",
                "port": 0,
                "allow_root": True,
                "jpserver_extensions": {"jupyterlab": self.with_lab, "jupyter_lsp": False},
            },
            "LabApp": OFFLINE,
            "IdentityProvider": {"token": self.token},
        }
        write(self.folder, {"site/jupyter_server_config.json": json.dumps(settings)})
        with (self.folder / "log").open("w") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "jupyter_server"],
                cwd=self.folder,
                env=environment(**self.variables),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait_for(self, server):
        deadline = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < deadline:
            try:
                [record] = self.folder.glob("runtime/jpserver-*.json")
                self.port = json.loads(record.read_bytes())["port"]
                return self.ask("api/status")
            except (ValueError, OSError):
                time.sleep(0.1)
        return pytest.fail((self.folder / "log").read_text("utf-8"))

    def url(self, path):
        return f"http://127.0.0.1:{self.port}/{path}"

    def ask(self, path, data=None):
        headers = {"Authorization": f"token {self.token}"}
        request = Request(self.url(path), data, headers)
        with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
            return response.read()
