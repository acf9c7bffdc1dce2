"""Short fingerprints, for telling texts apart and for ids."""

from hashlib import sha256


def digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:16]
