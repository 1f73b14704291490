import subprocess
import sys

from tests.server import ROOT
from tests.skillengine.installation.visitor import follow_the_tour, see_the_runs_in_the_admin


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True)


def test_a_wheel_installed_outside_the_checkout_serves_the_demo(machine, tmp_path):
    dist, site = tmp_path / "dist", tmp_path / "site"
    # By way of the source archive, so that a file missing from either shows.
    python("-m", "build", "--no-isolation", "--outdir", dist, ROOT)
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, *dist.glob("*.whl"))
    machine.command, machine.cwd = [sys.executable, site / "bin" / "skillengine"], tmp_path
    machine.variables["PYTHONPATH"] = site

    where = machine.run("shell", "-c", "import skills; print(skills.__file__)")
    assert str(site) in where.stdout
    for template in (ROOT / "templates").rglob("*.html"):
        assert (site / "skillengine" / template.relative_to(ROOT)).is_file()
    with machine.serve("--demo") as server:
        follow_the_tour(server)
        see_the_runs_in_the_admin(server)
