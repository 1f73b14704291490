import subprocess
import sys

from tests.server import ROOT, clean_environment

# Stops at the import, so that the library does not run even if the variable is missing.
WATCH = """
import os, sys

class Watch:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), HF_HUB_DISABLE_TELEMETRY)
            sys.exit()

sys.meta_path.insert(0, Watch())
import skills.semantic.encoders.bert_graph
"""


def test_telemetry_is_off_before_the_libraries_are_imported():
    environment = {k: v for k, v in clean_environment().items() if "TELEMETRY" not in k}
    command = [sys.executable, "-c", WATCH]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "1 True\n", done.stderr
