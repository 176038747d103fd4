"""Takes a simulated study through three rounds in a real Label Studio, and keeps its exports as fixtures.

python -m tests.platforms.label_studio PATH_OF_THE_LABEL_STUDIO_PROGRAM
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from reliability import InputWarning
from tests.platforms.study import (
    FIXTURES,
    FLAGS,
    FORMATS,
    ITEMS,
    MOODS,
    ROUNDS,
    check,
    flags,
    mood,
    number_in,
    picture,
    queue_of,
)

CONFIG = "".join(
    [
        '<View><Image name="shown" value="$image"/><Choices name="mood" toName="shown">',
        *(f'<Choice value="{each}"/>' for each in MOODS),
        '</Choices><Choices name="flags" toName="shown" choice="multiple">',
        *(f'<Choice value="{each}"/>' for each in FLAGS),
        "</Choices></View>",
    ]
)
OFFLINE = {
    "LABEL_STUDIO_COLLECT_ANALYTICS": "false",
    "LABEL_STUDIO_LATEST_VERSION_CHECK": "false",
    "LABEL_STUDIO_SENTRY_DSN": "",
    "LABEL_STUDIO_FRONTEND_SENTRY_DSN": "",
    "LABEL_STUDIO_FEATURE_FLAGS_OFFLINE": "true",
}


@contextmanager
def server(program):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(20)
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
        command += ["--username", "owner@example.org", "--password", secrets.token_hex(8)]
        command += ["--user-token", token, "--enable-legacy-api-token", "--data-dir", folder]
        own = {"LABEL_STUDIO_BASE_DATA_DIR": folder, "XDG_CONFIG_HOME": folder, "PYTHONPATH": ""}
        process = subprocess.Popen(command, env=os.environ | OFFLINE | own, stdout=log, stderr=log)
        session = requests.Session()
        session.trust_env, session.headers["Authorization"] = False, f"Token {token}"

        def call(method, path, **given):
            response = session.request(method, f"http://127.0.0.1:{port}{path}", timeout=120, **given)
            assert response.ok, f"{path}: {response.status_code} {response.text[:500]}"
            return response

        try:
            while True:
                assert process.poll() is None, Path(log.name).read_text()
                with suppress(requests.ConnectionError):
                    call("GET", "/health")
                    break
                time.sleep(1)
            yield call
        finally:
            process.terminate()
            process.wait()


class Project:
    def __init__(self, call, people):
        self.call, self.people, self.done = call, people, set()
        made = call("POST", "/api/projects", json={"title": "Simulated", "label_config": CONFIG})
        self.path = f"/api/projects/{made.json()['id']}"

    def upload(self, name, data):
        self.call("POST", f"{self.path}/import", files={"file": (name, data)})

    def rate(self, round_number):
        """Each new task must show its picture. It gets two ratings, or as many as the queue says."""
        for task in json.loads(self.export("JSON", download_all_tasks="true")):
            if task["id"] not in self.done:
                self.done.add(task["id"])
                item = number_in(task["data"]["image"])
                assert self.call("GET", task["data"]["image"]).content == picture(item)
                for nth in range(int(task["data"].get("more_ratings", 2))):
                    answers = {
                        "mood": [mood(item, round_number, nth)],
                        "flags": flags(item, round_number, nth),
                    }
                    result = [
                        {
                            "from_name": name,
                            "to_name": "shown",
                            "type": "choices",
                            "value": {"choices": given},
                        }
                        for name, given in answers.items()
                        if given
                    ]
                    who = self.people(f"rater-{round_number}-{nth}")
                    cells = {"result": result, "completed_by": who, "lead_time": 4}
                    self.call("POST", f"/api/tasks/{task['id']}/annotations", json=cells)

    def export(self, form, **more):
        return self.call("GET", f"{self.path}/export", params={"exportType": form, **more}).content


def main(program):
    known = {}
    with server(program) as call:

        def people(name):
            if name not in known:
                made = call("POST", "/api/users", json={"username": name, "email": f"{name}@example.org"})
                known[name] = made.json()["id"]
            return known[name]

        for form, ending in FORMATS.items():
            for is_shared in (False, True):
                project, files = Project(call, people), {}
                for item in ITEMS:
                    project.upload(f"harbour-{item}.png", picture(item))
                for nth in ROUNDS:
                    if nth > 1:
                        # After a flat export, the queue's CSV has the headings that the project expects.
                        kind = "csv" if nth == 3 and form != "JSON" else "json"
                        project = project if is_shared else Project(call, people)
                        project.upload(f"queue.{kind}", queue_of(files, kind))
                    project.rate(nth)
                    files[f"one-project{ending}" if is_shared else f"round-{nth}{ending}"] = project.export(
                        form
                    )
                for name, data in files.items():
                    (FIXTURES / name).write_bytes(data)
                check(files)
                print(f"{form}, {'one project' if is_shared else 'a project a round'}: passed", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    main(sys.argv[1])
