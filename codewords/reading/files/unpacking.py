"""Compressed files and archives, recognised by their first bytes and unpacked as they are read."""

import bz2
import gzip
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

from codewords.reading import limits
from codewords.reading.counts import Counts, Unreadable
from codewords.reading.files.streams import CHUNK_BYTES, Stream, chunks_of
from codewords.reading.sources import post_files
from lexicons.errors import CodewordsError

ZIP_MAGIC = b"PK\x03\x04"
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_ZIP_DAMAGE = (*_DAMAGE, NotImplementedError, ValueError, struct.error)
_ZIP_HEADER = struct.Struct("<6xHH8xI4xHH")
# zstd can turn four bytes into 128 kB, so this much input unpacks to 32 MB at most.
_ZSTD_STEP = 1024
# Packed bytes are counted in steps this small, so that the ratio is known early.
_PACKED_STEP = 2048


def _zstd(stream: Stream) -> Iterator[bytes]:
    """The library's stream reader does not tell a cut-off frame from a whole one; its decompression object does."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor(max_window_size=limits.ZSTD_WINDOW_BYTES)
    frame = None
    try:
        for chunk in stream:
            for data in _cut(chunk, _ZSTD_STEP):
                while data:
                    frame = frame or decompressor.decompressobj()
                    yield from _cut(frame.decompress(data), CHUNK_BYTES)
                    data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    except zstandard.ZstdError as error:
        raise EOFError from error
    if frame:
        raise EOFError


def _opened_by(opener: Callable[[Any], Any]) -> Callable[[Stream], Iterator[bytes]]:
    return lambda stream: chunks_of(opener(stream))


_COMPRESSIONS = {
    rb"\x1f\x8b": _opened_by(gzip.open),
    rb"BZh[1-9](?:1AY&SY|\x17rE8P)": _opened_by(bz2.open),
    rb"\xfd7zXZ\x00": _opened_by(lzma.open),
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _zstd,
}


def _compression(head: bytes) -> Callable[[Stream], Iterator[bytes]] | None:
    return next((unpack for magic, unpack in _COMPRESSIONS.items() if re.match(magic, head)), None)


def _cut(data: bytes, step: int) -> Iterator[bytes]:
    return (data[start : start + step] for start in range(0, len(data), step))


class Unpacker:
    """Unpacks one file, down to the streams that hold records, within one bound on their total size."""

    def __init__(self, file: Stream, counts: Counts, *, strict: bool) -> None:
        self._file, self._counts, self._strict = file, counts, strict
        self._packed = self._unpacked = 0
        file.chunks = self._counting(file.chunks)

    def __iter__(self) -> Iterator[Stream]:
        return self._leaves(self._file, 0)

    def _leaves(self, stream: Stream, level: int) -> Iterator[Stream]:
        if level > limits.ARCHIVE_LEVELS:
            raise Unreadable(f"{stream.name} is over the limit of {limits.ARCHIVE_LEVELS} archives in one another.")
        head = stream.peek(512)
        if unpack := _compression(head):
            yield from self._leaves(self._inner(stream, stream.name, unpack(stream), found=stream.found), level + 1)
        elif head.startswith(ZIP_MAGIC):
            yield from self._zip(stream, level)
        elif head[257:263] in (b"ustar\0", b"ustar "):
            yield from self._tar(stream, level)
        else:
            yield stream

    def _zip(self, stream: Stream, level: int) -> Iterator[Stream]:
        self._counts.bytes_total = 0
        with stream.seekable() as file:
            if stream is self._file:
                self._packed = file.seek(0, 2)
            try:
                archive = zipfile.ZipFile(file)
            except _ZIP_DAMAGE:
                self._damaged(stream)
                yield from self._zip_without_index(stream, file, level)
                return
            members = {info.filename: info for info in archive.infolist() if not info.is_dir()}
            is_document = "[Content_Types].xml" in members or "mimetype" in members
            chosen = list(members) if is_document else post_files(sorted(members))
            self._check_size(self._unpacked + sum(members[name].file_size for name in chosen))
            if is_document:
                file.seek(0)
                yield Stream(stream.name, chunks_of(file), stream.path, stream.found)
                return
            for name in chosen:
                chunks = _zip_member(archive, members[name], stream.name)
                member = self._inner(stream, f"{stream.name}/{name}", chunks, found=stream.found or len(chosen) > 1)
                yield from self._leaves(member, level + 1)

    def _zip_without_index(self, stream: Stream, file: IO[bytes], level: int) -> Iterator[Stream]:
        """A zip's index is at its end, so a cut-off one is read by the header before each member."""
        file.seek(0)
        raw = Stream(stream.name, chunks_of(file))
        while len(header := raw.read(_ZIP_HEADER.size)) == _ZIP_HEADER.size and header.startswith(ZIP_MAGIC):
            flags, method, size, name_length, extra_length = _ZIP_HEADER.unpack(header)
            name = raw.read(name_length + extra_length)[:name_length].decode(errors="replace")
            if flags & 1 or name.endswith(".xml") or method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return
            chunks = _inflated(raw) if method else _stored(raw, size)
            member = self._inner(None, f"{stream.name}/{name}", chunks, found=True)
            if post_files([name]):
                yield from self._leaves(member, level + 1)
            for _ in member:
                pass
            raw.read(max(0, raw.peek(32).find(ZIP_MAGIC)))  # sizes may follow the data

    def _tar(self, stream: Stream, level: int) -> Iterator[Stream]:
        import tarfile

        def content(file: IO[bytes] | None) -> Iterator[bytes]:
            try:
                # In tar's own block size, since a read that runs past a cut gives nothing.
                while file and (chunk := file.read(tarfile.RECORDSIZE)):
                    yield chunk
            except tarfile.TarError as error:
                raise EOFError from error

        try:
            with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as archive:
                for info in archive:
                    if info.isfile() and post_files([info.name]):
                        chunks = content(archive.extractfile(info))
                        member = self._inner(None, f"{stream.name}/{info.name}", chunks, found=True)
                        yield from self._leaves(member, level + 1)
        except tarfile.TarError:
            self._damaged(stream)

    def _inner(self, parent: Stream | None, name: str, chunks: Iterator[bytes], *, found: bool) -> Stream:
        def guarded() -> Iterator[bytes]:
            held: list[bytes] = []
            size = 0
            try:
                for chunk in chunks:
                    self._unpacked += len(chunk)
                    self._check_size(self._unpacked)
                    held.append(chunk)
                    size += len(chunk)
                    # What packs suspiciously well is held back, so that a refusal does not wait for it to be parsed.
                    if self._unpacked <= limits.UNPACK_RATIO * self._packed or size > 2 * limits.UNPACK_ALLOWANCE_BYTES:
                        yield from held
                        held, size = [], 0
            except _DAMAGE:
                self._damaged(inner)
            yield from held

        inner = Stream(name, guarded(), found=found, parent=parent)
        return inner

    def _counting(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        step = 0
        for chunk in chunks:
            self._counts.bytes_read += len(chunk)
            step = step or (_PACKED_STEP if _compression(chunk) else CHUNK_BYTES)
            for piece in _cut(chunk, step):
                self._packed += len(piece)
                yield piece

    def _check_size(self, size: int) -> None:
        if size > limits.UNPACK_ALLOWANCE_BYTES + limits.UNPACK_RATIO * self._packed:
            raise CodewordsError(
                f"{self._file.name} unpacks to over the limit of {limits.UNPACK_RATIO} times its size, which real "
                "exports do not. If you trust it, unpack it yourself."
            )

    def _damaged(self, stream: Stream) -> None:
        stream.damaged = True
        if self._strict:
            raise CodewordsError(f"{self._file.name} is cut off or damaged. Without --strict, what it holds is read.")
        self._counts.warn(f"{self._file.name} is cut off or damaged, so only a part was read. Fetch it again.")


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> Iterator[bytes]:
    # Python unpacks the rarer methods without a bound on memory.
    if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(f"{name} has a password, or is packed by an unusual method. Unpack it first.")
    try:
        with archive.open(info) as file:
            yield from chunks_of(file)
    except _ZIP_DAMAGE as error:
        raise EOFError from error


def _inflated(raw: Stream) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof:
        data = inflater.unconsumed_tail or raw.read()
        chunk = inflater.decompress(data, CHUNK_BYTES)
        if not (data or chunk):
            raise EOFError
        yield chunk
    raw.unread(inflater.unused_data)


def _stored(raw: Stream, size: int) -> Iterator[bytes]:
    while size:
        if not (chunk := raw.read(min(size, CHUNK_BYTES))):
            raise EOFError
        size -= len(chunk)
        yield chunk
