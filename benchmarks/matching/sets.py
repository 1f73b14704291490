"""Sets of labelled messages, and the small specialists drawn from them."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from skills.evaluation.grading import Labelled
from skills.evaluation.labelled import read_labelled
from skills.services.text.language import main_script

SMALL, DRAWS, STRANGERS = 5, 10, 100


@dataclass(frozen=True)
class Task:
    name: str
    examples: dict[str, list[str]]  # by skill
    messages: list[Labelled]

    @property
    def texts(self) -> list[str]:
        examples = [text for texts in self.examples.values() for text in texts]
        return examples + [message.text for message in self.messages]

    @property
    def model(self) -> str:
        scripts = Counter(main_script(texts[0]) for texts in self.examples.values())
        return "english" if scripts.most_common(1)[0][0] == "Latin" else "multilingual"


def read_tasks(path: Path, split: str) -> list[Task]:
    """`path` is a set, or a folder of them. Those without this split are left out."""
    tasks = []
    for folder in [path, *sorted(path.glob("*/"))]:
        train, messages = folder / "train.jsonl", folder / f"{split}.jsonl"
        if train.exists() and messages.exists():
            examples = defaultdict(list)
            for case in read_labelled(train):
                if case.label:
                    examples[case.label].append(case.text)
            tasks.append(Task(folder.resolve().name, dict(examples), read_labelled(messages)))
    return tasks


def small_tasks(task: Task) -> list[Task]:
    """Five skills with five examples each. Every other skill's messages are out of scope."""
    able = sorted(skill for skill, texts in task.examples.items() if len(texts) >= SMALL)
    drawn = []
    for seed in range(DRAWS if len(able) >= SMALL else 0):
        draw = random.Random(seed)
        examples = {
            skill: draw.sample(task.examples[skill], SMALL) for skill in draw.sample(able, SMALL)
        }
        own = [each for each in task.messages if each.label in examples]
        others = [replace(each, label=None) for each in task.messages if each.label not in examples]
        strangers = draw.sample(others, min(STRANGERS, len(others)))
        drawn.append(Task(task.name, examples, own + strangers))
    return drawn
