"""A picture as SVG that also fits into a page: its text is text, and it has no ids or style sheet."""

from xml.etree.ElementTree import Element, SubElement, tostring

from lnfs.report.plots.lettering import FAMILY
from lnfs.report.plots.shapes import Label, Picture, Strokes

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items() if value})


def _strokes(svg: Element, strokes: Strokes) -> None:
    pen = strokes.pen
    outline = "".join(
        "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in line) + "Z" * bool(pen.fill) for line in strokes.lines
    )
    dashes = " ".join(map(str, pen.dashes))
    _add(
        svg,
        "path",
        d=outline,
        fill=pen.fill or "none",
        stroke=pen.color,
        stroke_width=pen.width,
        stroke_dasharray=dashes,
    )


def _label(svg: Element, label: Label) -> None:
    _add(
        svg,
        "text",
        x=f"{label.x:.2f}",
        y=f"{label.y + label.drop:.2f}",
        transform=label.angle and f"rotate({-label.angle} {label.x:.2f} {label.y:.2f})",
        text_anchor=_ANCHORS[label.align],
        font_size=label.size,
        font_weight=label.bold and "bold",
        fill=label.color,
    ).text = label.text


def to_svg(picture: Picture) -> str:
    """The ``svg`` element."""
    width, height = f"{picture.width:g}", f"{picture.height:g}"
    size = {"width": f"{width}pt", "height": f"{height}pt", "viewBox": f"0 0 {width} {height}"}
    style = {"font-family": f"{FAMILY}, Arial, sans-serif", "stroke-linejoin": "round"}
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img"} | size | style)
    _add(svg, "title").text = picture.title
    _add(svg, "rect", width=width, height=height, fill=picture.paper)
    for shape in picture.shapes:
        if isinstance(shape, Label):
            _label(svg, shape)
        else:
            _strokes(svg, shape)
    return tostring(svg, "unicode")
