"""What a run keeps of its measured kernels, so that it can be scored without the checkout."""

from pathlib import Path

from pydantic import Field

from opcov.support import storage

KERNELS = "kernels"
"""The folder of a run that holds their counters."""
KEPT = f"{KERNELS}/objects.json"


class MeasuredKernel(storage.Model):
    type: str
    source: str
    """The file with its entry, from the checkout's root."""
    macros: dict[str, int]
    """Those that tell the kernel its chip."""
    beyond: str = ""
    """Why `host` could not compile it, if that is not the kernel's fault."""

    @property
    def folder(self) -> str:
        return kernel_folder(self.source)


class KernelObjects(storage.Record):
    kernels: tuple[MeasuredKernel, ...] = ()
    objects: tuple[str, ...]
    """Each has a .gcno under kernels/, and a .gcda if it ran."""
    sources: dict[str, str]
    """The checkout's files among theirs, as the compiler named them and from the checkout's root.
    The run has a copy of each under sources/, and of the rest of the kernels' folder."""
    digests: dict[str, str] = Field(default_factory=dict)
    """Of the counters and the copies, by path from the run's folder."""


def kernel_folder(path: str) -> str:
    """The op_kernel/ that holds a file. Both are from the checkout's root."""
    return (f"/{path}".rpartition("/op_kernel/")[0] + "/op_kernel").removeprefix("/")


def kernel_objects(run_folder: Path) -> KernelObjects | None:
    path = run_folder / KEPT
    return storage.load_record(path, KernelObjects) if path.exists() else None


def measured_types(run_folder: Path) -> set[str]:
    kept = kernel_objects(run_folder)
    return {kernel.type for kernel in kept.kernels} if kept else set()


def not_included(soc: str) -> str:
    """Why a file for another chip is left out."""
    return f"the kernel for {soc} does not include it"
