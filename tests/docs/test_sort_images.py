import subprocess
import sys

from PIL import Image, ImageDraw

from tests.dbt_project import REPOSITORY


def test_images_come_out_in_the_order_of_their_labels(tmp_path):
    digits = {"a.png": "8", "b.png": "2", "c.png": "5"}
    for name, digit in digits.items():
        image = Image.new("RGB", (224, 224), "white")
        ImageDraw.Draw(image).text((112, 112), digit, "black", anchor="mm", font_size=180)
        image.save(tmp_path / name)
    command = [REPOSITORY / "examples/sort_images.py", *digits, "--labels", "eight", "five", "two"]
    printed = subprocess.check_output([sys.executable, *command], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["two\tb.png", "five\tc.png", "eight\ta.png"]
