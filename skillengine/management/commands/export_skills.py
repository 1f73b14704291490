from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from skillengine.management.specialist_command import SpecialistCommand
from skills.actions.audit import record_export
from skills.actions.exporting import export_skills
from skills.import_export.archive import zipped
from skills.import_export.formats import EXPORTS, write
from skills.import_export.reading import read
from skills.import_export.skill_set import File
from skills.roles import Actor
from skills.services.errors import Refusal

_BY_ENDING = {ending: name for name, export in EXPORTS.items() for ending in export.endings}


class Command(SpecialistCommand):
    help = "Write a specialist's published skills and its articles to a file or a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("path", type=Path, help="a .json, .yaml, .csv or .zip, or a folder")
        parser.add_argument("--drafts", action="store_true", help="every skill's draft instead")
        parser.add_argument("--format", choices=list(EXPORTS), help="if not as the path ends")

    def handle(self, *, path: Path, drafts: bool, **options: Any) -> None:
        format_ = options["format"] or _format_of(path)
        specialist = self.find_specialist(options["org"], options["specialist"])
        actor = Actor.command(specialist.organization_id)
        skill_set = export_skills(actor, specialist, drafts=drafts)
        files = write(skill_set, format_)
        try:
            if path.suffix.lower() == ".zip":
                _put(path, zipped(files))
            elif EXPORTS[format_].folder_files:
                self._fill(path, files, format_)
            else:
                _put(path, files[0].data)
        except OSError as error:
            raise CommandError(f"Cannot write {error.filename}: {error.strerror}.") from None
        record_export(actor, specialist, format_)
        self.warn(skill_set.warnings)
        if not drafts and (
            count := specialist.skills.filter(archived_at=None, published=None).count()
        ):
            self.tell(f"Unpublished skills left out: {count:,}. Add --drafts to have them.")
        self.stdout.write(f"Wrote {path}.")

    def _fill(self, folder: Path, files: list[File], format_: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            _put(folder / file.name, file.data)
        written = {folder / file.name for file in files}
        found = {path for glob in EXPORTS[format_].folder_files for path in folder.glob(glob)}
        for path in sorted(found - written):
            if _is_ours(path, folder, format_):
                path.unlink()
                if path.parent != folder and not any(path.parent.iterdir()):
                    path.parent.rmdir()
                self.stdout.write(f"Removed {path}.")
            else:
                self.tell(f"Kept {path}, which is not as an export wrote it.")


def _format_of(path: Path) -> str:
    if path.is_dir() or not path.suffix:
        return "folder"
    if path.suffix.lower() not in _BY_ENDING:
        raise CommandError(f"The ending {path.suffix!r} names no format. Give one with --format.")
    return _BY_ENDING[path.suffix.lower()]


def _put(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _is_ours(path: Path, folder: Path, format_: str) -> bool:
    """Whether exporting what it holds would write this very file."""
    name = path.relative_to(folder)
    if not path.is_file() or path.resolve() != folder.resolve() / name:  # a link leads elsewhere
        return False
    file = File(name.as_posix(), path.read_bytes().replace(b"\r\n", b"\n"))
    try:
        return file in write(read([file]), format_)
    except Refusal:
        return False
