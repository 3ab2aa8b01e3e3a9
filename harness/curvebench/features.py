"""The names of x86-64 CPU features. A misspelt one would have its implementation skipped on every host."""

from collections.abc import Iterable
from pathlib import Path

from curvebench import host
from curvebench.errors import UserError, did_you_mean

# The instruction sets that /proc/cpuinfo names and that user code can need.
_KNOWN = """
    3dnow 3dnowext 3dnowprefetch abm ace ace2 adx aes amx_bf16 amx_int8 amx_tile avx avx2 avx512_4fmaps
    avx512_4vnniw avx512_bf16 avx512_bitalg avx512_fp16 avx512_vbmi2 avx512_vnni avx512_vp2intersect
    avx512_vpopcntdq avx512bw avx512cd avx512dq avx512er avx512f avx512ifma avx512pf avx512vbmi avx512vl
    avx_vnni bmi1 bmi2 cldemote clflush clflushopt clwb clzero cmov cx16 cx8 erms f16c fma fma4 fpu fsgsbase
    fsrm fxsr gfni hle lahf_lm mmx mmxext movbe movdir64b movdiri pclmulqdq phe pmm pni popcnt rdpid rdpru
    rdrand rdseed rdtscp rng rtm serialize sha_ni sse sse2 sse4_1 sse4_2 sse4a ssse3 tbm tsc vaes vpclmulqdq
    waitpkg xop xsave xsavec xsaveopt
"""
# What compilers and manuals call some of them.
_USUAL_NAMES = {"sse3": "pni", "lzcnt": "abm", "mulx": "bmi2", "sha": "sha_ni", "ifma": "avx512ifma"}


def require_known(lacking: Iterable[str], manifest: Path) -> None:
    """For features that this host lacks. Other architectures' names are not known here."""
    known = _KNOWN.split()
    for feature in lacking:
        if feature not in known and host.abi() == "amd64":
            hint = did_you_mean(_USUAL_NAMES.get(feature, feature), known, most=1)
            raise UserError(
                f"{manifest}: no CPU is known to have the feature {feature!r}.{hint} Spell each as /proc/cpuinfo "
                "does. If that does not show it, leave out cpu_features: an illegal instruction is then a skip."
            )
