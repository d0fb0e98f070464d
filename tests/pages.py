"""What a browser would make of a report."""

import base64
import io
from html.parser import HTMLParser

from PIL import Image


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        if data.strip() and self.tags[-1] != "style":
            self.texts.append(data)

    @property
    def text(self):
        return "\n".join(self.texts)

    @property
    def pictures(self):
        sources = [value for name, value in self.attributes if name == "src"]
        return [Image.open(io.BytesIO(base64.b64decode(source.partition("base64,")[2]))) for source in sources]

    @property
    def is_inert(self):
        """It runs nothing and fetches nothing."""
        links = [value for name, value in self.attributes if name in ("src", "href")]
        handlers = [name for name, _ in self.attributes if name.startswith("on")]
        inward = all(link.startswith(("data:image/", "#")) for link in links)
        return inward and not handlers and not {"script", "link", "iframe", "object"} & set(self.tags)
