"""How well, and at what cost, articles are found: `python -m benchmarks.knowledge [FOLDER]`.

FOLDER has `articles.jsonl` (`id`, `title`, `text`) and `questions.jsonl` (`text`, and `article`: an
id, or null if none answers it). The invented FAQs beside this file are always measured.
"""

import argparse
import os
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the product's commands do

from benchmarks.installing import in_this_process, installed, prepared
from benchmarks.knowledge.sets import invented, read_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--half", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--model", default="auto", help="as in SKILLENGINE_MODEL")
    parser.add_argument("--only", choices=["quality", "costs"])
    arguments = parser.parse_args()
    faqs = ([read_folder(arguments.folder)] if arguments.folder else []) + invented()
    models = {"auto": ["english", "multilingual"], "none": []}
    roots = [prepared(name).root for name in models.get(arguments.model, [arguments.model])]
    with installed() as (installation, _):
        installation.environment["SKILLENGINE_MODEL"] = arguments.model
        if roots:
            (installation.folder / "models").symlink_to(roots[0])
        with in_this_process(installation):
            from benchmarks.knowledge import measures  # needs Django

            bench = measures.Bench()
            if arguments.only != "costs":
                measures.report_quality(bench, faqs, arguments.half)
            if arguments.only != "quality":
                measures.report_costs(bench, faqs[0])


if __name__ == "__main__":
    main()
