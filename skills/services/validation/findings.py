from dataclasses import dataclass, field

from skills.services.errors import Problem

_MOST_OF_A_KIND = 500


@dataclass
class Findings:
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def error(self, path: str, message: str, code: str = "", **params: object) -> None:
        if len(self.errors) < _MOST_OF_A_KIND:
            self.errors.append(Problem(path, message, code, params))

    def warn(self, path: str, message: str, code: str = "", **params: object) -> None:
        if len(self.warnings) < _MOST_OF_A_KIND:
            self.warnings.append(Problem(path, message, code, params))

    def require(self, path: str, value: str) -> None:
        if not value.strip():
            self.error(path, "This must not be empty.")
