"""Make docs/report.png from the demo's report: ./run python docs/draw_report.py [REPORT]."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

WIDTH, MARGIN, GAP = 940, 24, 22
COLUMNS = [
    ["header", "nav", ".answers"],
    [
        "#preferences .chosen img",
        "#preferences .chosen:has(code:text('paths')) img",
        "#viewer .frame",
    ],
]
TIDY = "nav { position: static }"


def photograph(report: Path) -> list[list[Image.Image]]:
    """The parts of the page that `COLUMNS` names."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-background-networking"],
        )
        page = browser.new_page(viewport={"width": WIDTH + 40, "height": 900}, offline=True)
        page.goto(report.absolute().as_uri())
        page.add_style_tag(content=TIDY)
        page.fill("#choose-person", "web09")
        page.press("#choose-person", "Enter")
        page.get_by_text("web09 ·").wait_for()
        return [
            [
                Image.open(io.BytesIO(page.locator(f"{part} >> visible=true").first.screenshot()))
                for part in column
            ]
            for column in COLUMNS
        ]


def arrange(columns: list[list[Image.Image]]) -> Image.Image:
    """Each column as a white page on a grey ground."""
    height = max(sum(part.height + GAP for part in column) for column in columns) + 2 * MARGIN
    page = WIDTH + 2 * MARGIN
    picture = Image.new("RGB", (len(columns) * (page + GAP) + GAP, height + 2 * GAP), "#e8ecf0")
    for number, column in enumerate(columns):
        left, top = GAP + number * (page + GAP), GAP + MARGIN
        ImageDraw.Draw(picture).rounded_rectangle(
            (left, GAP, left + page, GAP + height), 8, "white"
        )
        spare = (height - 2 * MARGIN - sum(part.height for part in column)) // (len(column) - 1)
        for part in column:
            picture.paste(part, (left + MARGIN, top))
            top += part.height + spare
    return picture


if __name__ == "__main__":
    report = Path(sys.argv[1] if sys.argv[1:] else "results/demo/report.html")
    picture = arrange(photograph(report)).quantize(256, Image.Quantize.FASTOCTREE)
    picture.save(Path(__file__).with_name("report.png"), optimize=True)
