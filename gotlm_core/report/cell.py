"""A cell drawn as inline SVG, its compartments shaded by probability."""

from collections.abc import Collection, Mapping
from html import escape
from typing import NamedTuple

from gotlm_core.learning.model import Model

# From probability 0 to 1, on a light and on a dark page.
_LIGHT, _DARK = ((246, 249, 251), (0, 114, 190)), ((22, 31, 40), (48, 160, 230))
_LINE = "#71879A"
_BODY = (
    "M380 48C490 44 578 104 584 206C588 268 566 322 530 362C492 404 436 424 372 422"
    "C258 420 178 350 176 238C174 126 262 52 380 48Z"
)


class _Part(NamedTuple):
    shapes: str
    """With `{paint}` for what fills a shape, and `{ink}` for what colours a thick line."""
    pointer: tuple[int, int]
    label: tuple[int, int]


def _tubes(path: str, width: int) -> str:
    """Thick lines with an outline."""
    line = f'<path d="{path}" fill="none"'
    return f'{line} stroke-width="{width + 2.6}"/>{line} stroke-width="{width}" {{ink}}/>'


def _discs(*discs: tuple[int, int, int]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="{r}" {{paint}}/>' for x, y, r in discs)


def _moved(shapes: str, x: int, y: int, angle: int) -> str:
    return f'<g transform="translate({x} {y}) rotate({angle})">{shapes}</g>'


_MITOCHONDRION = (
    '<rect x="-35" y="-16" width="70" height="32" rx="16" {paint}/>'
    '<path d="M-27 2Q-23-16-18 0T-9 0T0 0T9 0T18 0T27-2" fill="none" stroke="#A9BBCA"/>'
)
_PLASTID = '<ellipse rx="37" ry="21" {paint}/>' + "".join(
    f'<rect x="{x}" y="{y}" width="13" height="5" rx="2.5" fill="none"/>'
    for x in (-24, -6, 12)
    for y in (-8, -2, 4)
)
_CENTRIOLE = (
    '<rect x="-14" y="-7" width="28" height="14" rx="3" {paint}/><path d="M-14-2h28M-14 2h28"/>'
)
_LEFT, _RIGHT = 146, 614
# In drawing order, under the names of the standard locations.
_PARTS = {
    "Extracellular": _Part(
        '<rect x="156" y="22" width="448" height="426" rx="40" stroke-opacity=".35" {paint}/>'
        + _discs((196, 84, 4), (214, 62, 3), (228, 78, 3), (556, 66, 4), (574, 88, 3))
        + _discs((196, 398, 4), (218, 416, 3)),
        (182, 56),
        (_LEFT, 50),
    ),
    "Cytoplasm": _Part(f'<path d="{_BODY}" {{paint}}/>', (226, 172), (_LEFT, 172)),
    "Plasma membrane": _Part(_tubes(_BODY, 8), (222, 116), (_LEFT, 110)),
    "Cytoskeleton": _Part(
        _tubes("M372 346Q320 362 296 392M378 356Q364 380 366 406M398 352Q420 378 448 394", 3)
        + _tubes("M404 338Q440 330 470 346", 3),
        (304, 383),
        (_LEFT, 418),
    ),
    "Endoplasmic reticulum": _Part(
        _tubes("M340 139A76 76 0 0 1 428 232M362 120A95 95 0 0 1 446 196", 9)
        + _tubes("M449 216A95 95 0 0 1 434 264M392 108A113 113 0 0 1 466 184", 9),
        (436, 135),
        (_RIGHT, 50),
    ),
    "Nucleus": _Part(
        '<circle cx="354" cy="214" r="60" {paint}/><circle cx="366" cy="204" r="16" fill="none"/>'
        '<circle cx="354" cy="214" r="54" fill="none" stroke-dasharray="22 6"/>',
        (326, 228),
        (_LEFT, 234),
    ),
    "Golgi apparatus": _Part(
        _tubes("M490 216q16 24 0 50M505 206q22 34 0 70M522 210q20 30 0 62", 9)
        + _discs((548, 216, 5), (552, 262, 6), (532, 290, 4)),
        (532, 240),
        (_RIGHT, 234),
    ),
    "Mitochondrion": _Part(
        _moved(_MITOCHONDRION, 238, 282, 52) + _moved(_MITOCHONDRION, 296, 112, -28),
        (232, 294),
        (_LEFT, 296),
    ),
    "Lysosome/Vacuole": _Part(
        _discs((506, 142, 22), (499, 136, 3), (513, 140, 2), (505, 151, 3)),
        (522, 134),
        (_RIGHT, 110),
    ),
    "Endosome": _Part(
        _discs((550, 178, 15), (545, 175, 4), (555, 183, 3)), (562, 176), (_RIGHT, 172)
    ),
    "Peroxisome": _Part(
        _discs((296, 330, 17)) + '<path d="M296 322l8 8-8 8-8-8z" fill="none"/>',
        (283, 336),
        (_LEFT, 356),
    ),
    "Plastid": _Part(_moved(_PLASTID, 470, 304, -12), (500, 304), (_RIGHT, 296)),
    "Centrosome": _Part(
        _moved(_CENTRIOLE, 372, 322, 70) + _moved(_CENTRIOLE, 394, 316, -20),
        (398, 320),
        (_RIGHT, 356),
    ),
    "Synapse": _Part(
        '<path d="M516 394Q540 380 558 352C582 358 586 384 576 400L596 426Q592 438 582 440'
        'L560 414C542 422 522 414 516 394Z" {paint}/>'
        + _discs((540, 398, 4), (552, 386, 4), (563, 373, 4), (560, 399, 4)),
        (580, 418),
        (_RIGHT, 418),
    ),
}


def drawn_locations(model: Model) -> dict[str, str]:
    """Each part of the drawing that the model has, with the model's name for it."""
    drawn: dict[str, str] = {}
    for name, meaning in zip(model.locations, model.meanings, strict=True):
        if meaning.name in _PARTS:
            drawn.setdefault(meaning.name, name)
    return drawn


def _shade(attribute: str, probability: float) -> str:
    depth = probability**1.5  # or a large, improbable compartment outshines a small, probable one
    light, dark = (
        "#" + "".join(f"{round(a + (b - a) * depth):02x}" for a, b in zip(*ends, strict=True))
        for ends in (_LIGHT, _DARK)
    )
    # The attribute serves browsers without `light-dark`.
    return f'{attribute}="{light}" style="{attribute}:light-dark({light},{dark})"'


def _label(part: _Part, name: str, probability: float, is_called: bool) -> str:
    (x, y), (to_x, to_y) = part.label, part.pointer
    anchor, step = ("end", 6) if x == _LEFT else ("start", -6)
    name = " ".join(name.split())  # a blank line would end the HTML block in Markdown
    name = escape(name if len(name) <= 22 else name[:21] + "…")
    return (
        f'<g fill="currentColor" opacity="{1 if is_called else 0.68}" text-anchor="{anchor}" '
        f'font-size="16" font-weight="{700 if is_called else 400}">'
        f'<path d="M{x + step} {y}h{3 * step}L{to_x} {to_y}" fill="none" stroke="currentColor" '
        f'stroke-opacity="{0.9 if is_called else 0.35}"/><circle cx="{to_x}" cy="{to_y}" r="2.4"/>'
        f'<text x="{x}" y="{y}">{name}</text>'
        f'<text x="{x}" y="{y + 18}">{probability:.2f}{" ✓" if is_called else ""}</text></g>'
    )


def cell_svg(
    drawn: Mapping[str, str], probabilities: Mapping[str, float], calls: Collection[str]
) -> str:
    """One line of SVG. `drawn` is from `drawn_locations`; other parts are blank and unlabelled."""
    shapes, labels = [], []
    for key, part in _PARTS.items():
        value = probabilities[drawn[key]] if key in drawn else 0
        shapes.append(part.shapes.format(paint=_shade("fill", value), ink=_shade("stroke", value)))
        if key in drawn:
            labels.append(_label(part, drawn[key], value, drawn[key] in calls))
    scale = "".join(
        f'<rect x="{300 + 8 * step}" y="464" width="8.5" height="9" {_shade("fill", step / 19)}/>'
        for step in range(20)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-14 14 798 468" role="img" '
        'aria-label="A cell, with each compartment shaded by its probability">'
        f'<g stroke="{_LINE}" stroke-width="1.3" stroke-linecap="round" stroke-linejoin="round">'
        f"{''.join(shapes)}</g>{''.join(labels)}{scale}"
        '<g fill="currentColor" font-size="14" opacity=".7"><text x="468" y="473">1</text>'
        '<text x="292" y="473" text-anchor="end">Probability 0</text></g></svg>'
    )
