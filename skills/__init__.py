import os

# Every entry point imports this package before onnxruntime and huggingface_hub, which read these.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
