"""Runs in semantic-router's own environment: tasks on stdin, each message's best route out."""

import json
import sys

import numpy as np
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import DenseEncoder


def main() -> None:
    with np.load(sys.argv[1]) as stored:
        vectors = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))

    class SameVectors(DenseEncoder):  # type: ignore[misc]
        def __call__(self, docs: list[str]) -> list[list[float]]:
            return [vectors[text].tolist() for text in docs]

    answers = []
    for examples, messages in json.load(sys.stdin):
        routes = [Route(name=name, utterances=texts) for name, texts in examples.items()]
        router = IndexedRouter(SameVectors(name="same"), routes)
        answers.append([(choice.name, choice.confidence) for choice in map(router, messages)])
    json.dump(answers, sys.stdout)


if __name__ == "__main__":
    main()
