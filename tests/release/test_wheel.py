import zipfile

from hatchling.builders.wheel import WheelBuilder

from harness.samples import PACKAGES, ROOT


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.is_file())
    assert packed == {p.relative_to(ROOT).as_posix() for p in files if p.suffix != ".pyc"}
    assert {"railbird/py.typed", "railbird/records.schema.json"} <= packed
