"""A widget without its kernel: frames that step with HTML and CSS alone."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from zlib import crc32

from varsel_teach.display.document import styled

_SVG = re.compile(r'<svg xmlns=.*?aria-label="(.*?)".*?</svg>.*?</svg>', re.DOTALL)
# Where styles are stripped (GitHub, untrusted notebooks) or printed, frames follow one another.
_STEPPING = (
    "<style>.vt-frames>input{position:absolute;opacity:0}"
    "@media screen{.vt-frames{display:flex;flex-wrap:wrap;gap:.3em;position:relative}"
    ".vt-frames>label{padding:.15em .7em;border:1px solid #888;border-radius:1em;cursor:pointer}"
    ".vt-frames>input:checked+label{background:#2f7fd0;border-color:#2f7fd0;color:#fff}"
    ".vt-frames>input:focus-visible+label{outline:2px solid #d55e00}"
    ".vt-frame{display:none;order:1;width:100%}"
    ".vt-frames>input:checked+label+.vt-frame{display:block}}"
    "@media print{.vt-frames>label{font-weight:600}.vt-frame{break-inside:avoid}}</style>"
)


def _as_image(svg: re.Match[str]) -> str:
    """Sanitisers remove inline SVG but keep images."""
    opaque = svg[0].replace("<svg ", '<svg style="background:#fff;color:#1c2430" ', 1)
    return (
        f'<img alt="{svg[1]}" '
        f'src="data:image/svg+xml;base64,{b64encode(opaque.encode()).decode()}">'
    )


def static_view(frames: Sequence[tuple[str, str]]) -> str:
    """From (label, HTML) pairs."""
    bodies = [_SVG.sub(_as_image, html) for _, html in frames]
    if len(frames) == 1:
        return styled(bodies[0])
    group = f"vt{crc32(''.join(bodies).encode()):x}"
    parts = [
        f'<input type="radio" name="{group}" id="{group}-{rank}"{" checked" * (rank == 0)}>'
        f'<label for="{group}-{rank}">{escape(label)}</label><div '
        f'class="vt-frame">{body}</div><!--frame-->'
        for rank, ((label, _), body) in enumerate(zip(frames, bodies, strict=True))
    ]
    return styled(f'{_STEPPING}<div class="vt-frames">{"".join(parts)}</div>')


def split_frames(html: str) -> list[tuple[str, str]]:
    """The (escaped label, HTML) pairs of a static view that has several."""
    return re.findall(
        r'<label for="vt[^"]*">(.*?)</label><div class="vt-frame">(.*?)</div><!--frame-->',
        html,
        re.DOTALL,
    )
