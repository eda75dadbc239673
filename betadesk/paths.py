from pathlib import Path

_PACKAGE = Path(__file__).parent
# Built programs carry the resources inside the package. A checkout keeps them beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
