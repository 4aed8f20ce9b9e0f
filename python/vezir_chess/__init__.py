"""The Vezir chess engine, as a program to start: `chess.engine.SimpleEngine.popen_uci(vezir_chess.path())`."""

from importlib.metadata import distribution
from pathlib import Path

__all__ = ["path"]


def path() -> str:
    """The full path of the program. It works whether or not the environment's scripts are on the PATH."""
    # Where the program goes depends on how the wheel was installed, so this asks the installer's record.
    package = distribution("vezir-chess")
    for file in package.files or []:
        if file.name in ("vezir", "vezir.exe"):
            # With `pip install --target` the record is wrong, and the program is in a folder beside this one.
            for program in (Path(str(file.locate())), Path(__file__).parents[1] / file.parent.name / file.name):
                if program.is_file():
                    return str(program.resolve())
    raise FileNotFoundError("the program of vezir-chess is missing: install the package again")
