"""Small runs, and reading their pages and plots back."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder, fromstring

import lnfs

SVG = "{http://www.w3.org/2000/svg}"


def small_run(table, folder, **options):
    quick = {"selectors": "SDA3,RFE5", "repeats": 2, "population": 10, "generations": 2, "jobs": 1}
    return lnfs.benchmark(table, folder, **quick | options)


class _Tree(HTMLParser):
    def __init__(self):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        self.open.append(tag)
        if tag == "meta":
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        if self.open:
            self.builder.data(data)


def page(run):
    """The report as an element tree. Fails if its tags do not nest."""
    parser = _Tree()
    parser.feed(run.report.read_text("utf-8"))
    return parser.builder.close()


def text(element):
    return " ".join("".join(element.itertext()).split())


def section(run, name):
    return text(page(run).find(f".//section[@id='{name}']"))


def cells(tree, kind):
    """The body of the first table of a class, as text."""
    table = next(table for table in tree.iter("table") if kind in table.get("class").split())
    return [[text(cell) for cell in row] for row in table.findall("tr")]


def labels(canvas):
    """The ``text`` elements of a plot."""
    return list(fromstring(canvas.svg()).iter(f"{SVG}text"))


def words(canvas):
    return " ".join(label.text for label in labels(canvas))
