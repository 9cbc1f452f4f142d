"""make_profiles.py FOLDER NODES: 64 ranks' collapsed stacks, which merge into so many nodes."""

import random
import sys
from pathlib import Path

RANKS = 64
FANOUT = 4

folder, nodes = Path(sys.argv[1]), int(sys.argv[2])
random.seed(1)
stacks = ["main"]
for node in range(1, nodes - 1):
    stacks.append(
        f"{stacks[(node - 1) // FANOUT]};app.Part{node % 997}.step{node % 13}"
    )
# Each rank has its own share of the stacks, and a tenth of all of them.
for rank in range(RANKS):
    own = set(range(rank, len(stacks), RANKS)) | set(
        random.sample(range(len(stacks)), nodes // 10)
    )
    lines = (f"{stacks[node]} {random.randint(1, 99)}\n" for node in sorted(own))
    (folder / f"{rank:02}.collapsed").write_text("".join(lines))
