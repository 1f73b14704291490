"""Builds an ONNX graph from a BERT model's safetensors, for models that ship no ONNX file."""

import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import load_file

_OPSET, _IR_VERSION = 20, 9


def convert(weights: Path, config: Path, target: Path) -> None:
    """Write an 8-bit graph that takes one unpadded text's `input_ids`."""
    settings = json.loads(config.read_bytes())
    if (settings.get("model_type"), settings.get("hidden_act")) != ("bert", "gelu"):
        raise ValueError("it has no ONNX file, and only BERT models can be converted to one")
    logging.disable(logging.WARNING)  # the quantiser advises steps that this graph does not need
    try:
        model = _Bert(load_file(weights), settings).model()
        quantize_dynamic(
            model, target, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )
    finally:
        logging.disable(logging.NOTSET)


class _Bert:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: dict[str, Any], settings: dict[str, Any]) -> None:
        self._weights = {name.removeprefix("bert."): array for name, array in weights.items()}
        self._settings = settings
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        hidden = self._embeddings()
        for number in range(self._settings["num_hidden_layers"]):
            hidden = self._layer(hidden, f"encoder.layer.{number}")
        size = self._settings["hidden_size"]
        graph = helper.make_graph(
            self._nodes,
            "bert",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
            [helper.make_tensor_value_info(hidden, TensorProto.FLOAT, [1, "tokens", size])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", _OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)

    def _embeddings(self) -> str:
        table = {
            kind: self._weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        }
        words = self._op("Gather", self._floats(table["word"]), "input_ids")
        length = self._op("Shape", "input_ids", start=1)
        every_place = self._floats(table["position"] + table["token_type"][0])
        places = self._op("Slice", every_place, self._integers(0), length)
        return self._add_and_norm(words, places, "embeddings")

    def _layer(self, hidden: str, name: str) -> str:
        attended = self._dense(self._attention(hidden, name), f"{name}.attention.output.dense")
        hidden = self._add_and_norm(attended, hidden, f"{name}.attention.output")
        widened = self._op("Gelu", self._dense(hidden, f"{name}.intermediate.dense"))
        narrowed = self._dense(widened, f"{name}.output.dense")
        return self._add_and_norm(narrowed, hidden, f"{name}.output")

    def _attention(self, hidden: str, name: str) -> str:
        size, heads = self._settings["hidden_size"], self._settings["num_attention_heads"]

        def by_head(part: str, order: list[int]) -> str:
            projected = self._dense(hidden, f"{name}.attention.self.{part}")
            split = self._op("Reshape", projected, self._integers(-1, heads, size // heads))
            return self._op("Transpose", split, perm=order)

        scores = self._op("MatMul", by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]))
        scaled = self._op("Mul", scores, self._floats(np.array((size // heads) ** -0.5)))
        mixed = self._op("MatMul", self._op("Softmax", scaled), by_head("value", [1, 0, 2]))
        by_token = self._op("Transpose", mixed, perm=[1, 0, 2])
        return self._op("Reshape", by_token, self._integers(1, -1, size))

    def _dense(self, hidden: str, name: str) -> str:
        product = self._op("MatMul", hidden, self._floats(self._weights[f"{name}.weight"].T))
        return self._op("Add", product, self._floats(self._weights[f"{name}.bias"]))

    def _add_and_norm(self, first: str, second: str, name: str) -> str:
        return self._op(
            "LayerNormalization",
            self._op("Add", first, second),
            self._floats(self._weights[f"{name}.LayerNorm.weight"]),
            self._floats(self._weights[f"{name}.LayerNorm.bias"]),
            epsilon=self._settings["layer_norm_eps"],
        )

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], output, **attributes))
        return output

    def _floats(self, array: Any) -> str:
        return self._constant(array.astype(np.float32, copy=False))

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, array: Any) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant_{len(self._constants)}"))
        return self._constants[-1].name
