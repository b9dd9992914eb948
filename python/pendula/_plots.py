"""Results through Matplotlib, which is imported only when something is drawn."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_IN_A_LEGEND = 8
_MOST_MODES = 6


def _figure(rows: int, columns: int = 1, **layout: Any) -> list[Axes]:
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("plot() needs Matplotlib: pip install matplotlib") from error
    return list(pyplot.subplots(rows, columns, squeeze=False, layout="constrained", **layout)[1].flat)


def _axes(ax: Axes | None) -> Axes:
    return _figure(1)[0] if ax is None else ax


def _label(name: str, unit: str) -> str:
    """Users choose some names, and Matplotlib would read their dollars as mathematics."""
    return (f"{name} ({unit})" if unit else name).replace("$", r"\$")


def _legend(ax: Axes) -> None:
    if 1 < len(ax.get_legend_handles_labels()[1]) <= _MOST_IN_A_LEGEND:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _usual_columns(table: Any) -> list[str]:
    names = list(table.dtype.names)
    usual = getattr(table, "axes", [])
    return usual if usual and set(usual) <= set(names) else [name for name in names if name not in ("copy", "orbit")]


def rows(table: Any, x: str | None, y: str | Sequence[str] | None, ax: Axes | None, dots: bool) -> Any:
    names, units = table.dtype.names, dict(zip(table.columns, table.units))
    is_room = not dots and x is None and y is None and hasattr(table, "outline") and {"x", "y"} <= set(names)
    usual = ["x", "y"] if is_room else _usual_columns(table)
    across = usual[0] if x is None else x
    up = [y] if isinstance(y, str) else list(y or [name for name in usual[1:] if name != across] or usual[:1])
    for name in (across, *up):
        if name not in names:
            raise InputError(f"there is no column {name!r}; these rows have {', '.join(names)}")
    panels: dict[str, list[str]] = {}
    for name in up:
        panels.setdefault(units[name] if ax is None else "", []).append(name)
    axes = [ax] if ax else _figure(len(panels), sharex=True, figsize=(6.4, max(4.8, 1.9 * len(panels))))
    group = next((table[name] for name in ("copy", "orbit") if name in names), np.zeros(len(table)))
    order = np.argsort(group, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(group[order])) + 1)

    def column(name: str) -> Any:
        """In a section an angle goes round, unless it is the key of an orbit diagram."""
        wraps = dots and units[name] == "rad" and name != getattr(table, "x", {}).get("key")
        return np.remainder(table[name] + math.pi, 2 * math.pi) - math.pi if wraps else table[name]

    for panel, shown in zip(axes, panels.values()):
        for name in shown:
            _draw_parts(panel, column(across), column(name), parts, _label(name, ""), dots)
        unit = ", ".join(dict.fromkeys(units[name] for name in shown))
        panel.set_ylabel(_label(shown[0], unit) if len(shown) == 1 else unit)
        _legend(panel)
    axes[-1].set_xlabel(_label(across, units[across]))
    if dots:
        axes[0].set_title(_label(table.when, ""))
    if across == "x" and up == ["y"] and hasattr(table, "outline"):
        for walls in (table.outline, getattr(table, "obstacles", np.empty((0, 2)))):
            axes[0].plot(*walls.T, color="0.3")
        axes[0].set_aspect("equal")
    return axes[0] if len(axes) == 1 else axes


def _draw_parts(ax: Axes, x: Any, y: Any, parts: Sequence[Any], label: str, dots: bool) -> None:
    """Each orbit's dots have a colour. The copies of an ensemble are one faint line, broken between them."""
    if dots:
        size = min(5, max(1, 150 / math.sqrt(len(x) + 1)))
        for part in parts:
            ax.plot(x[part], y[part], ".", markersize=size, markeredgewidth=0, label=label if len(parts) == 1 else None)
        return
    joined = [np.concatenate([np.append(values[part], np.nan) for part in parts])[:-1] for values in (x, y)]
    faint: dict[str, Any] = {"linewidth": 0.5, "alpha": 0.6} if len(parts) > 1 else {}
    ax.plot(*joined, label=label, **faint)


def picture(found: Any, ax: Axes | None, style: dict[str, Any]) -> Axes:
    ax = _axes(ax)
    x, y, values = found.x, found.y, found.values
    finite = values[np.isfinite(values)]
    is_time = found.measure.startswith("flip") and finite.size > 0 and finite.min() > 0
    usual = {"extent": (x["low"], x["high"], y["low"], y["high"]), "aspect": "auto", "origin": "upper"}
    image = ax.imshow(
        values, **{**usual, "cmap": "magma_r" if is_time else None, "norm": "log" if is_time else None, **style}
    )
    bar = ax.figure.colorbar(image, ax=ax, label=_label(found.measure, found.unit))
    if is_time:
        from matplotlib.ticker import LogLocator

        bar.ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        bar.ax.yaxis.set_major_formatter("{x:g}")
        bar.ax.minorticks_off()
    ax.set(xlabel=_label(x["key"], x["unit"]), ylabel=_label(y["key"], y["unit"]), facecolor="0.8")
    return ax


def exponents(found: Any, ax: Axes | None) -> Axes:
    ax = _axes(ax)
    times = np.linspace(0, found.time, len(found.history) + 1)[1:]
    ax.axhline(0, color="0.8", linewidth=0.8)
    for history, value, spread in zip(found.history.T, found.exponents, found.uncertainty):
        decimals = max(0, min(6, 1 - math.floor(math.log10(spread)))) if 0 < spread < math.inf else 3
        ax.plot(times, history, label=f"{value:.{decimals}f} ± {spread:.{decimals}f}")
    ax.set(xlabel="time averaged over (s)", ylabel="Lyapunov exponent (1/s)")
    _legend(ax)
    return ax


def horizon(found: Any, ax: Axes | None) -> Axes:
    ax = _axes(ax)
    for name, label in (("bound", "safe bound"), ("measured", "measured")):
        curve = getattr(found, name, np.empty((0, 2)))
        if (curve[:, 1] > 0).any():
            ax.plot(*curve[curve[:, 1] > 0].T, label=label)
    ax.axhline(found.limit, color="0.5", linestyle="--", label="limit")
    title = f"Horizon: {found.horizon:.4g} s" if found.reached else f"True for all {found.horizon:.4g} s"
    ax.set(yscale="log", xlabel="t (s)", ylabel=_label("largest error so far", found.unit), title=title)
    _legend(ax)
    return ax


def spectrum(found: Any, ax: Axes | None) -> Axes:
    ax = _axes(ax)
    frequency, amplitude = found.rows["frequency"], found.rows["amplitude"]
    ax.plot(frequency, amplitude, linewidth=1)
    ax.plot(found.frequencies, found.amplitudes, "o", markersize=4)
    if (floor := 1e-6 * amplitude.max(initial=0)) > 0:
        ax.set(yscale="log", ylim=(floor, 3e6 * floor), xlim=(0, 1.2 * frequency[amplitude > floor].max() or None))
    ax.set(xlabel="angular frequency (rad/s)", ylabel=_label(f"amplitude of {found.of}", found.unit))
    return ax


def response(found: Any, ax: Axes | None) -> Any:
    shown = found.output if ax else list(dict.fromkeys([found.output, found.leaning, "u"]))
    axes = rows(found.rows, "t", shown, ax, dots=False)
    top = np.ravel(axes)[0]
    top.axhline(found.target, color="0.5", linestyle="--", linewidth=0.8)
    figures = [f"{name} {found[name]:.3g} s" for name in ("rise", "settling") if math.isfinite(found[name])]
    top.set_title(", ".join([*figures, f"overshoot {found.overshoot:.1%}"]))
    if math.isfinite(found.settling):
        top.axvline(found.settling, color="0.5", linestyle=":", linewidth=0.8)
    return axes


def modes(found: Any, ax: Axes | None) -> Axes:
    ax = _axes(ax)
    outlines = found.outlines[:_MOST_MODES]
    drops = np.diff(outlines[:, :, 1])
    hangs_in_line = (np.all(drops < 0) or np.all(drops > 0)) and outlines[:, :, 0].any(axis=1).all()
    for frequency, outline, shape in zip(found.frequencies, outlines, found.shapes):
        x, y = outline.T if hangs_in_line else (found.state[::2], shape)
        ax.plot(x, y, "o-" if len(y) < 12 else "-", label=f"{frequency:.4g} rad/s")
    if hangs_in_line:
        ax.set(xlabel="sideways swing, relative to the widest", ylabel="height (m)", xticks=[-1, -0.5, 0, 0.5, 1])
    else:
        ax.set(xlabel="coordinate", ylabel="swing, relative to the largest")
    ax.set_title("Normal modes")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def poles(found: Any, ax: Axes | None) -> Axes:
    ax = _axes(ax)
    if is_sampled := hasattr(found, "period"):
        turn = np.linspace(0, 2 * math.pi, 361)
        ax.plot(np.cos(turn), np.sin(turn), color="0.7", linewidth=0.8)
        ax.set_aspect("equal")
    ax.axhline(0, color="0.7", linewidth=0.8)
    ax.axvline(0, color="0.7", linewidth=0.8)
    ax.plot(*found.poles.T, "x", markersize=9, markeredgewidth=2)
    unit = "" if is_sampled else "1/s"
    ax.set(xlabel=_label("real part", unit), ylabel=_label("imaginary part", unit), title="Poles")
    return ax


def cards(found: Any) -> list[Axes]:
    laws = [_label(card["law"], "") for card in found.cards]
    rows = math.ceil(len(found.units) / 3)
    axes = _figure(rows, 3, sharey=True, figsize=(9, rows * (0.9 + 0.3 * len(laws))))
    for ax, (name, unit) in zip(axes, found.units.items()):
        values = [card[name] for card in found.cards]
        bars = ax.barh(laws, np.nan_to_num(values, posinf=0), color=[f"C{index}" for index in range(len(laws))])
        marks = ["≥ " if name in card["at_least"] else "" for card in found.cards]
        ax.bar_label(bars, ["–" if math.isnan(v) else f"{mark}{v:.3g}" for mark, v in zip(marks, values)], padding=3)
        ax.set_title(_label(name.replace("_", " "), unit), fontsize="medium")
        ax.set(xticks=[], xlim=(0, 1.4 * max([v for v in values if 0 < v < math.inf], default=1)))
    while len(axes) > len(found.units):
        axes.pop().remove()
    axes[0].invert_yaxis()
    return axes


def fit(found: Any, ax: Axes | None) -> Any:
    axes = [ax] if ax else _figure(2, sharex=True, height_ratios=(3, 1))
    for index, channel in enumerate(found.channels):
        dots: dict[str, Any] = {"color": f"C{index}", "markersize": 3}
        axes[0].plot(found.times, channel["measured"], ".", label=_label(channel["name"], ""), **dots)
        for below in axes[1:]:
            below.plot(found.times, channel["measured"] - channel["modelled"], ".", **dots)
    for index, channel in enumerate(found.channels):
        axes[0].plot(found.times, channel["modelled"], color="0.2", linewidth=0.7, label=None if index else "model")
    unit = ", ".join(dict.fromkeys(channel["unit"] for channel in found.channels))
    axes[0].set(ylabel=_label("motion", unit), title=f"RMS {found.rms:.3g} {found.rms_unit}")
    _legend(axes[0])
    for below in axes[1:]:
        below.set_ylabel(_label("residual", unit))
    axes[-1].set_xlabel("t (s)")
    return ax or axes
