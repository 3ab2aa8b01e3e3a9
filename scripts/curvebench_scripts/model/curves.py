"""The curve definitions of configs/curves."""

import tomllib
from functools import cache
from typing import Any

from curvebench_scripts.model.elliptic import Edwards, EllipticCurve, Weierstrass
from curvebench_scripts.model.field import Field, Fq
from curvebench_scripts.paths import ROOT


@cache
def curve_config(name: str) -> dict[str, Any]:
    """configs/curves/NAME.toml. Long integers are strings there, since TOML promises only 64 bits."""
    return tomllib.loads((ROOT / "configs" / "curves" / f"{name}.toml").read_text(encoding="utf-8"))


def config_field(config: dict[str, Any]) -> Field:
    """The field 2^bits - c, or its quadratic extension."""
    return Field(2 ** config["field"]["bits"] - config["field"]["c"], config["field"]["degree"])


def parse_element(field: Field, value: int | str | list[int | str]) -> Fq:
    """An integer, or [a, b] for a + b*i."""
    return field(*map(int, value)) if isinstance(value, list) else field(int(value))


def parse_curve(config: dict[str, Any]) -> EllipticCurve:
    """The curve that a table defines."""
    field = config_field(config)
    elements = {key: parse_element(field, value) for key, value in config["coefficients"].items()}
    model = {"edwards": Edwards, "weierstrass": Weierstrass}[config["model"]]
    curve: EllipticCurve = model(
        field, int(config["order"]), config["cofactor"], config["clearing"], **elements
    )
    return curve


@cache
def elliptic_curve(name: str) -> EllipticCurve:
    """The curve of configs/curves/NAME.toml."""
    return parse_curve(curve_config(name))


def edwards_curve(name: str) -> Edwards:
    """The same, where it must be an Edwards curve."""
    curve = elliptic_curve(name)
    assert isinstance(curve, Edwards)
    return curve


def weierstrass_curve(name: str) -> Weierstrass:
    """The same, where it must be a Weierstrass curve."""
    curve = elliptic_curve(name)
    assert isinstance(curve, Weierstrass)
    return curve


def twisting_element(name: str) -> Fq:
    """The u by which a GLS curve is twisted."""
    return parse_element(elliptic_curve(name).field, curve_config(name)["u"])
