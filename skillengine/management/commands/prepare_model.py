from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from skillengine.health import is_migrated
from skillengine.management.base import PlainCommand
from skills.jobs import queue, worker
from skills.semantic.encoders import models_in_use
from skills.semantic.encoders.model_folder import ModelFolder
from skills.semantic.refitting import (
    model_needed_by,
    refit,
    specialists_to_fit,
    specialists_to_index,
)


class Command(PlainCommand):
    help = "Download the embedding models that are needed, and encode the examples and articles."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--default-only",
            action="store_true",
            help="leave a model that only some specialists need to the server's background job",
        )

    def handle(self, *, default_only: bool, **options: Any) -> None:
        specialists = list(specialists_to_fit() | specialists_to_index()) if is_migrated() else []
        try:
            self._download(next(iter(models_in_use()), None))
            for specialist in [] if default_only else specialists:
                self._download(model_needed_by(specialist))
        finally:
            for specialist in specialists:
                worker.run(queue.reserve(refit, specialist))

    def _download(self, model: ModelFolder | None) -> None:
        if model is None or model.is_ready:
            return
        from skills.semantic.encoders.preparing import failure_in_preparing

        self.stderr.write(f"Getting the model {model.name!r}. This is done once.", style_func=str)
        if cause := failure_in_preparing(model):
            raise CommandError(
                f"The model {model.name!r} could not be got: {cause}. "
                "Until it is, examples are matched by characters and words."
            )
