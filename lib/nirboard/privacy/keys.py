"""The key behind pseudonyms, event ids and digests, and where it is kept."""

import base64
import hashlib
import hmac
import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Final, Self

from nirboard.errors import ConfigError
from nirboard.home import InHome
from nirboard.privacy.addresses import canonical
from nirboard.privacy.marks import sealed, utf8

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

KEY_VARIABLE: Final = "NIRBOARD_KEY"
MIN_KEY_LENGTH: Final = 16


@dataclass(frozen=True)
class Key:
    """Each use derives a key of its own, so no output helps to forge or link another."""

    secret: bytes = field(repr=False)

    @property
    def fingerprint(self) -> str:
        """Tells keys apart, and is safe to store and show."""
        return self._derive(b"fingerprint").hex()[:16]

    def pseudonym(self, kind: str, value: str) -> str:
        """A stable stand-in for `value`: the lower-case `kind`, 96 keyed bits and a checksum.

        A user's e-mail address has the same one however it is spelt.
        """
        return self._pseudonym(kind, canonical(value) if kind == "user" else value)

    def pseudonym_as_spelt(self, user: str) -> str:
        """The pseudonym of exactly this spelling, which is what lakes of format 1 hold."""
        return self._pseudonym("user", user)

    def encrypt(self, data: bytes) -> str:
        """Encrypt data into ASCII that only this key can read."""
        return self._cipher().encrypt(data).decode()

    def decrypt(self, token: str) -> bytes:
        """Read what `encrypt` wrote."""
        return self._cipher().decrypt(token)

    def digest64(self, data: bytes) -> int:
        """A keyed digest that fits a signed 64-bit column."""
        hasher = self._hasher.copy()
        hasher.update(data)
        return int.from_bytes(hasher.digest(), "big", signed=True)

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        """The hashers, which are keyed once and then copied, cannot be pickled."""
        return type(self), (self.secret,)

    @cached_property
    def _mac(self) -> hmac.HMAC:
        return hmac.new(self._derive(b"pseudonym"), digestmod="sha256")

    @cached_property
    def _hasher(self) -> hashlib.blake2b:
        return hashlib.blake2b(key=self._derive(b"digest"), digest_size=8)

    def _pseudonym(self, kind: str, value: str) -> str:
        mac = self._mac.copy()
        mac.update(utf8(f"{kind}\0{value}"))
        return sealed(f"{kind}-{mac.hexdigest()[:24]}")

    def _cipher(self) -> "Fernet":
        from cryptography.fernet import Fernet  # executors never need it

        return Fernet(base64.urlsafe_b64encode(self._derive(b"cipher")))

    def _derive(self, purpose: bytes) -> bytes:
        return hmac.digest(self.secret, b"nirboard " + purpose, "sha256")


#: Public, so it hides nothing. For simulated logs only.
DEMO_KEY: Final = Key(b"nirboard demo: this key is public")


def load_key(home: Path) -> Key:
    """The key in NIRBOARD_KEY, else the one in the home, which is made on first use."""
    if key := key_in_environment():
        return key
    path = home / InHome.KEY
    try:
        if not os.path.lexists(path):
            _create(path)
        return _from_file(path)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}; mend that, or set {KEY_VARIABLE}") from None


def existing_key(home: Path) -> Key | None:
    """The key that `load_key` gives, unless it is yet to be made or is another account's."""
    is_there = KEY_VARIABLE in os.environ or os.access(home / InHome.KEY, os.R_OK)
    return load_key(home) if is_there else None


def key_in_environment() -> Key | None:
    """Return the key in NIRBOARD_KEY, if that is set."""
    secret = os.environ.get(KEY_VARIABLE)
    return None if secret is None else _from_variable(secret.strip())


def _from_variable(secret: str) -> Key:
    if len(secret) < MIN_KEY_LENGTH:
        raise ConfigError(
            f"{KEY_VARIABLE} is too short: it needs at least {MIN_KEY_LENGTH} characters; "
            "`openssl rand -hex 32` makes a good one"
        )
    return Key(os.fsencode(secret))


def _from_file(path: Path) -> Key:
    secret = path.read_bytes().strip()
    if not re.fullmatch(rb"[0-9a-f]{64}", secret):
        raise ConfigError(
            f"{path} is empty or damaged: it should hold 64 hexadecimal digits. Restore it from "
            "a backup, since a lake opens only with its own key; if there is no lake, delete it"
        )
    return Key(secret)


def _create(path: Path) -> None:
    """Linking a finished draft never shows half a key, and never replaces another run's."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=f".{path.name}.") as draft:
        draft.write(secrets.token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
