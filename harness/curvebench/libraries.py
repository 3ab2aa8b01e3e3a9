"""The libraries that SUPERCOP offers to every implementation. Here they come from the system, or not at all."""

import re
from collections.abc import Iterable

from curvebench.peers import Peer


def _system(name: str, header: str, package: str, *link: str) -> Peer:
    return Peer(name, header, link, f"it is {package} on Debian")


# By the names that include them. Those that stand on others come first, as the linker wants.
_SYSTEM = {
    r"cryptopp/.*": _system("Crypto++", "cryptopp/cryptlib.h", "libcrypto++-dev", "-lcryptopp"),
    r"NTL/.*": _system("NTL", "NTL/ZZ.h", "libntl-dev", "-lntl", "-lgmp"),
    r"gmpxx\.h": _system("GMP", "gmpxx.h", "libgmp-dev", "-lgmpxx", "-lgmp"),
    r"gmp\.h": _system("GMP", "gmp.h", "libgmp-dev", "-lgmp"),
    r"openssl/.*": _system("OpenSSL", "openssl/crypto.h", "libssl-dev", "-lcrypto"),
}
_BUNDLED = {
    r"libkeccak\.a\.headers/.*": "XKCP",
    r"s2n-bignum.*": "s2n-bignum",
    r"gmp-impl\.h|longlong\.h|gmp-mparam\.h": "the private headers of GMP",
}


def installed_libraries(includes: Iterable[str]) -> list[Peer]:
    """Those that these #include names ask for, as far as the host has them."""
    names = list(includes)
    wanted = (library for pattern, library in _SYSTEM.items() if any(re.fullmatch(pattern, n) for n in names))
    return [library for library in wanted if not library.why_missing()]


def why_unavailable(header: str) -> str | None:
    """If the header is one of a library that the host lacks."""
    for pattern, name in _BUNDLED.items():
        if re.fullmatch(pattern, header):
            return f"needs {name}, which SUPERCOP bundles and curvebench does not build"
    reasons = (library.why_missing() for pattern, library in _SYSTEM.items() if re.fullmatch(pattern, header))
    return next(reasons, None)
