from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from skillengine.health import is_migrated
from skillengine.management.base import PlainCommand
from skills.jobs import queue, worker
from skills.semantic.encoders import model_folder
from skills.semantic.refitting import refit, specialists_to_fit


class Command(PlainCommand):
    help = "Download SKILLENGINE_MODEL if need be, and encode the published examples with it."

    def handle(self, **options: Any) -> None:
        try:
            self._download()
        finally:
            if is_migrated():
                for specialist in specialists_to_fit():
                    worker.run(queue.reserve(refit, specialist))

    def _download(self) -> None:
        kept, name = model_folder(), settings.SKILLENGINE_MODEL
        if kept is None or kept.is_ready:
            return
        from skills.semantic.encoders.preparing import prepare

        self.stderr.write(f"Getting the model {name!r}. This is done once.", style_func=str)
        try:
            prepare(kept)
        except Exception as error:  # the hub, the tokenizer and the runtime each have their own
            cause = str(error).partition("\n")[0].rstrip(".")
            raise CommandError(
                f"The model {name!r} could not be got: {cause}. "
                "Until it is, examples are matched by characters and words."
            ) from None
