"""Describes the machine that the figures come from."""

import os
import platform
from pathlib import Path

from harness import output_of


def processor_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        key, _, value = line.partition(":")
        if key.strip() == "model name":
            return value.strip()
    return platform.machine()


def memory_bytes() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def describe() -> str:
    cores = len(os.sched_getaffinity(0))
    return (f"{processor_name()}, {cores} cores, {memory_bytes() / 2**30:.0f} GiB, "
            f"{platform.system()} {platform.release()}, {' '.join(platform.libc_ver())}.")


def file_system_of(directory: Path) -> str:
    mounts = output_of("findmnt", "--noheadings", "--output", "FSTYPE", "--target", directory)
    return mounts.split()[-1]
