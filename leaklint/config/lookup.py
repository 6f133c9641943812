"""Finds the settings that apply to a file, and lays the command line's options over them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from leaklint.config.loading import SettingsFile, load
from leaklint.config.patterns import Patterns
from leaklint.config.selection import Selection
from leaklint.config.settings import Settings
from leaklint.core.diagnostic import Level
from leaklint.core.errors import ConfigError
from leaklint.core.files import absolute, is_file
from leaklint.core.impact import Impact


@dataclass(frozen=True, eq=False)
class Overrides:
    """Choices for one run. None leaves the setting as it is."""

    selection: Selection = field(default_factory=Selection)
    exclude: tuple[Patterns, ...] = ()
    force_exclude: bool | None = None
    fail_on: Level | None = None
    baseline: Path | None = None
    no_baseline: bool = False
    min_impact: Impact | None = None

    def apply(self, settings: Settings) -> Settings:
        force_exclude = settings.force_exclude if self.force_exclude is None else self.force_exclude
        return replace(
            settings,
            selections=(*settings.selections, self.selection),
            exclude=settings.exclude + self.exclude,
            force_exclude=force_exclude,
            fail_on=self.fail_on or settings.fail_on,
            min_impact=self.min_impact or settings.min_impact,
            baseline=None if self.no_baseline else self.baseline or settings.baseline,
        )


class Config:
    """Reads each settings file once. Make a new Config to see edits."""

    def __init__(self, overrides: Overrides | None = None, file: Path | None = None) -> None:
        self._overrides = overrides or Overrides()
        self.files: dict[Path, SettingsFile] = {}  # those read so far
        self._by_folder: dict[Path, Settings] = {}
        self._by_file: dict[Path, Settings] = {}
        self._fixed: Settings | None = None
        self._is_lenient = False
        if file is not None:
            if (settings := self._read(absolute(file))) is None:
                raise ConfigError(f"{file}: There is no [tool.leaklint] table.")
            self._fixed = self._overrides.apply(settings)

    def settings_for(self, path: Path) -> Settings:
        if (settings := self._fixed or self._by_file.get(path)) is None:
            settings = self._by_file[path] = self._nearest(path.parent)
        return settings

    def lenient(self) -> "Config":
        """For a look round the project, where wrong settings must not stop the run."""
        other = Config(self._overrides)
        other._fixed, other._is_lenient = self._fixed, True
        return other

    def _nearest(self, folder: Path) -> Settings:
        if folder not in self._by_folder:
            file = folder / "pyproject.toml"
            own = self._read(file) if is_file(file) else None
            if own or folder == folder.parent:
                self._by_folder[folder] = self._overrides.apply(own or Settings())
            else:
                self._by_folder[folder] = self._nearest(folder.parent)
        return self._by_folder[folder]

    def _read(self, file: Path) -> Settings | None:
        try:
            self.files[file] = load(file)
        except ConfigError:
            if not self._is_lenient:
                raise
            return None
        return self.files[file].settings
