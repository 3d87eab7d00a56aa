"""How the labelled screenshots read when they are rescaled or compressed."""

import tempfile
import time
from collections import Counter
from pathlib import Path

from PIL import Image

from glyphs.profile.spec import load_profile
from harness.labelled import CLIENTS, KINDS, SCREENS, compare, labelled
from railbird import RailbirdError, read_screenshot

# Scales are of the size at which the client drew the table.
TREATMENTS = {
    "as taken": (None, None),
    "75%": (0.75, None),
    "150%": (1.5, None),
    "200%": (2, None),
    "JPEG 75": (1, 75),
    "75%, JPEG 75": (0.75, 75),
}


def treated(path: Path, client: str, scale: float | None, quality: int | None, into: Path) -> Path:
    if scale is None:
        return path
    size = load_profile(client).spec.layout.size
    image = Image.open(path).convert("RGB").resize(size, Image.Resampling.BOX)
    image = image.resize([round(side * scale) for side in size], Image.Resampling.BICUBIC)
    copy = into / f"{path.stem}.{'jpg' if quality else 'png'}"
    image.save(copy, quality=quality, compress_level=1)
    return copy


def main() -> None:
    if not SCREENS.is_dir():
        print(f"Skipped: {SCREENS} is absent.")
        return
    print("Right of all, and in brackets how many were misread rather than unread.")
    print(f"{'':32}{''.join(f'{kind:14}' for kind in KINDS)}CPU s an image")
    with tempfile.TemporaryDirectory() as folder:
        for title, treatment in TREATMENTS.items():
            for client in CLIENTS:
                counts: Counter[tuple[str, str]] = Counter()
                seconds = []
                for path, label in labelled(client):
                    image = treated(path, client, *treatment, Path(folder))
                    start = time.process_time()
                    try:
                        counts += compare(label, read_screenshot(image))
                    except RailbirdError:
                        counts += compare(label, None)
                    seconds.append(time.process_time() - start)
                cells = "".join(f"{_cell(counts, kind):14}" for kind in KINDS)
                print(f"{title:15}{client:17}{cells}{sum(seconds) / len(seconds):.2f}", flush=True)


def _cell(counts: Counter[tuple[str, str]], kind: str) -> str:
    whole = sum(count for (of, _), count in counts.items() if of == kind)
    return f"{counts[kind, 'right']}/{whole} ({counts[kind, 'wrong']})"


if __name__ == "__main__":
    main()
