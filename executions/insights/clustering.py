"""Which texts say much the same. Importing this loads numpy and scipy."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from skills.services.matcher.meaning.fit import Floats
from skills.services.matcher.meaning.spelling import Spelling

# The least average likeness at which two groups become one.
_BY_MEANING, _BY_SPELLING = 0.5, 0.2
_LIKE_A_LABEL = 0.2


def grouped(texts: Sequence[str], vectors: Mapping[str, Floats]) -> list[list[str]]:
    """By meaning for the texts that have a vector, and by spelling for the rest."""
    read = sorted(text for text in texts if text in vectors)
    unread = sorted(text for text in texts if text not in vectors)
    groups = []
    if read:
        table = np.stack([vectors[text] for text in read])
        groups += _clusters(read, table @ table.T, _BY_MEANING)
    if unread:
        groups += _clusters(unread, Spelling.of(unread).among_rows(), _BY_SPELLING)
    return groups


def spelt_like(
    texts: Sequence[str], labels: Sequence[tuple[str, str]]
) -> dict[str, tuple[str, float]]:
    """For each text that resembles a label, its owner and how much. Labels are (owner, label)."""
    if not labels:
        return {}
    spelling = Spelling.of([label for _, label in labels])
    scored = ((text, spelling.similarities(text)) for text in texts)
    return {
        text: (labels[int(row.argmax())][0], float(row.max()))
        for text, row in scored
        if row.max() >= _LIKE_A_LABEL
    }


def _clusters(texts: list[str], alike: Floats, least: float) -> list[list[str]]:
    if len(texts) == 1:
        return [texts]
    distances = squareform(np.clip(1 - alike, 0, None), checks=False)
    numbers = fcluster(linkage(distances, "average"), 1 - least, "distance")
    groups = defaultdict(list)
    for number, text in zip(numbers, texts, strict=True):
        groups[number].append(text)
    return list(groups.values())
