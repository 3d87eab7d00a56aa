"""Writes a video of a generated poker client with its truth, or shows the client in a window."""

import argparse
from pathlib import Path

from harness.designs.others import OTHERS, pictures
from harness.designs.play import show, write, write_video
from harness.designs.style import design

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, help="without one, a window opens")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--hands", type=int, default=8)
parser.add_argument("--speed", type=float, default=1, help="of the window")
parser.add_argument("--other", choices=OTHERS, help="film this instead of poker")
options = parser.parse_args()
if options.hands < 1 or (options.other and not options.folder):
    parser.error("--hands must be 1 or more, and --other needs a folder")
if options.other:
    write_video(options.folder, pictures(options.other, options.seed))
elif options.folder:
    write(options.folder, design(options.seed), options.hands)
else:
    show(design(options.seed), options.hands, options.speed)
