"""Files over HTTP, for the API and the admin alike."""

from django.core.exceptions import TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.http import content_disposition_header

from skills.import_export.archive import zipped
from skills.import_export.formats import EXPORTS, write
from skills.import_export.skill_set import File, SkillSet
from skills.services import limits
from skills.services.errors import Invalid, TooLarge
from skills.services.validation.cleaning import clean_text


def import_too_large() -> TooLarge:
    return TooLarge(f"An import may be at most {limits.IMPORT_BYTES // 2**20} MB.")


def uploaded_files(request: HttpRequest) -> list[File]:
    try:
        uploads = request.FILES.getlist("file")
    except MultiPartParserError:
        raise Invalid.at("file", "The form could not be read.") from None
    except TooManyFilesSent:
        raise Invalid.at("file", "These are too many files. Send them as one zip.") from None
    if not uploads:
        raise Invalid.at("file", 'Send a file as the multipart/form-data field "file".')
    if sum(upload.size or 0 for upload in uploads) > limits.IMPORT_BYTES:
        raise import_too_large()
    return [File(upload.name or "", upload.read()) for upload in uploads]


def refuse_other_fields(request: HttpRequest) -> None:
    if unknown := {*request.POST, *request.FILES} - {"file", "csrfmiddlewaretoken"}:
        message = 'Unknown field. The form takes only "file"; any options go in the query.'
        raise Invalid.at(clean_text(min(unknown)), message)


def download(skill_set: SkillSet, format_: str, name: str) -> HttpResponse:
    """A format that makes a folder always comes as a zip, however few its files."""
    files, export = write(skill_set, format_), EXPORTS[format_]
    if export.folder_files:
        data, name = zipped(files), f"{name}-{format_}.zip"
    else:
        data, name = files[0].data, name + export.endings[0]
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data, content_type=export.media_type, headers=headers)
