"""Prints PyTorch's microseconds for each line of its input: KERNEL ROWS COLUMNS KEPT FILE.

The file holds the first rows, which the others repeat. For a scatter, it holds the keys and `KEPT` counts the bins.
"""

import statistics
import sys
from collections.abc import Callable

import numpy
import torch

LAUNCHES = 5


def work(kernel: str, rows: int, columns: int, kept: int, file: str) -> Callable[[], object]:
    first = torch.from_numpy(numpy.fromfile(file, dtype=numpy.int32)).cuda()
    if kernel == "scatter":
        bins, values = torch.zeros(kept, device="cuda"), torch.ones(len(first), device="cuda")
        return lambda: bins.index_add_(0, first, values)
    period = first.view(torch.float32).view(-1, columns)
    keys = period.repeat(rows // len(period) + 1, 1)[:rows]
    if kernel == "router":
        return lambda: keys.softmax(1).topk(kept)
    if kernel == "top_k":
        return lambda: keys.topk(kept)
    return lambda: keys.sort(stable=kernel == "argsort")


def microseconds(launch: Callable[[], object]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    # As for the other sides, the GPU waits until all launches are queued.
    torch.cuda._sleep(2_000_000)
    start.record()
    for _ in range(LAUNCHES):
        launch()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1000 / LAUNCHES


for line in sys.stdin:
    kernel, rows, columns, kept, file = line.rstrip("\n").split(" ", 4)
    launch = work(kernel, int(rows), int(columns), int(kept), file)
    print(statistics.median(microseconds(launch) for _ in range(3)))
