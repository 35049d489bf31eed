"""Every relative link of the manual leads to a file, and to a heading if it names one."""

import re
import unittest

import support

PAGES = [support.SOURCE / "README.md", *sorted(support.SOURCE.glob("docs/**/*.md"))]
CODE_BLOCK = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def relative_links(page):
    links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    return [link for link in links if "://" not in link]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


class Links(unittest.TestCase):
    def test_none_is_broken(self):
        broken = [
            f"{page.name}: {link}"
            for page in PAGES
            for link in relative_links(page)
            if not leads_somewhere(page, link)
        ]
        self.assertFalse(broken, "\n".join(broken))

    def test_the_readme_names_every_page(self):
        pages = {f"docs/{page.name}" for page in support.SOURCE.glob("docs/*.md")}
        self.assertEqual(pages - set(relative_links(PAGES[0])), set())


if __name__ == "__main__":
    unittest.main()
