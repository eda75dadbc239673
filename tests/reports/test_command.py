import re
import subprocess
import sys

from msgspec.structs import replace

from betadesk.files import study_file
from betadesk.questions.sections import SECTIONS
from betadesk.questions.write_up.paragraph import kept
from tests.asking import set_for, study_of


def first_paragraph(path, *options):
    output = path.with_suffix(".html")
    subprocess.run([sys.executable, "-m", "betadesk", "report", path, "--output", output, *options], check=True)
    return re.sub("<.*?>", "", re.search("<p[^>]*>(.*?)</p>", output.read_text("utf-8"))[1])


def test_the_report_of_a_file_with_groups_opens_with_their_comparison(tmp_path):
    (path := tmp_path / "pages.csv").write_text("page,bought\n" + "A,yes\nA,no\nA,no\nB,yes\nB,yes\nB,no\n" * 10)
    assert first_paragraph(path, "--group", "page").startswith("How do “A” and “B” compare")


def test_added_findings_keep_their_settings_unless_an_option_sets_others(tmp_path):
    study = study_of([(7, 20)])
    added = kept(SECTIONS["test/value"], set_for("test/value", study, value=0.2))
    (path := tmp_path / "kept.betadesk").write_bytes(study_file.encode(replace(study, report=(added,))))
    assert "above or below 20%?" in first_paragraph(path)
    assert "above or below 30%?" in first_paragraph(path, "--set", "value=0.3")
