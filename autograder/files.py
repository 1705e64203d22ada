"""Reading a folder, and writing files so that an interruption never leaves half of one."""

import io
import os
import secrets
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def write_atomically(path: Path, content: bytes) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # nobody has heard of the draft
        raise
    finally:
        draft.unlink(missing_ok=True)


def zipped(files: Iterable[tuple[str | ZipInfo, bytes]], comment: bytes = b"") -> bytes:
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.comment = comment
        for entry, content in files:
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()


def decoded(content: bytes, encodings: Collection[str] | None = None) -> tuple[str, str]:
    """The text and its encoding, which may be any, or one of these."""
    import chardet  # here, since most commands read no such text

    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=encodings)["encoding"]
    if encoding is None:
        raise ValueError("it is not text")
    return content.decode(encoding), encoding


def files_under(folder: Path, ignore: Collection[str]) -> Iterator[Path]:
    """Regular files in name order, without hidden or ignored names, links and virtual environments."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = Path(entry)
        if entry.name.startswith(".") or any(fnmatch(entry.name, pattern) for pattern in ignore):
            continue
        if entry.is_file(follow_symlinks=False):
            yield path
        elif entry.is_dir(follow_symlinks=False) and not (path / "pyvenv.cfg").exists():
            yield from files_under(path, ignore)
