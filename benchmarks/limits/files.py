"""Small uploads that unpack to a great deal."""

import io
import zipfile

from benchmarks.limits.measuring import Case


def zip_of(name: str, start: str, item: str, count: int, end: str, status: int) -> Case:
    def data() -> bytes:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, start + item * count + end)
        return buffer.getvalue()

    return lambda site: site.upload("skills.zip", data(), status)


_BUNDLE = '{"format":1,"skills":['
_SKILL = '{"slug":"a","definition":{"name":"A","red_lines":['
_TABLE = "text,skill\n"
CASES: dict[str, Case] = {
    "An 8 KB zip of 9 MB of JSON": zip_of("a.json", _BUNDLE, "{},", 3_000_000, "{}]}", 400),
    "A zip of 9 MB of YAML": zip_of("a.yaml", "skills:\n", "- {}\n", 1_800_000, "", 400),
    "A zip of 99 MB of JSON": zip_of("a.json", _BUNDLE, "{},      ", 11_000_000, "{}]}", 413),
    "A zip of 99 MB of CSV": zip_of("a.csv", _TABLE, "a,b\n", 25_000_000, "", 413),
    "A zip of 101 MB": zip_of("a.json", "", " ", 101 * 2**20, "", 413),
    "The most rows that a worker reads itself": zip_of("a.csv", _TABLE, "a,b\n", 65_000, "", 200),
    "An imported skill of 80,000 empty red lines": zip_of(
        "a.json", _BUNDLE + _SKILL, "{},", 80_000, "{}]}}]}", 400
    ),
}
