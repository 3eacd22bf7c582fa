"""The script with which the release workflow tries the packages on each platform."""

from harness import children
from harness.places import REPO
from harness.prerequisites import tool
from packages.installing import ISOLATED


def test_the_release_workflows_trial_passes_here(tmp_path):
    children.run([tool("bash"), REPO / ".github" / "try-packages.sh"], env={**ISOLATED, "TMPDIR": str(tmp_path)})
