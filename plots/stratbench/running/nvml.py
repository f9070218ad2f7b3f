"""What only the driver's management library knows. It is asked only between studies."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pynvml

from stratbench.quantities import counted

_THROTTLING = {
    0x4: "power cap",
    0x8: "hardware slowdown",
    0x20: "temperature",
    0x40: "hardware temperature",
    0x80: "power brake",
}


def _link(gpu: Any) -> str:
    generation = pynvml.nvmlDeviceGetMaxPcieLinkGeneration(gpu)
    return f"PCIe {generation} x{pynvml.nvmlDeviceGetCurrPcieLinkWidth(gpu)}"


def _other_users(gpu: Any) -> str:
    computing = len(pynvml.nvmlDeviceGetComputeRunningProcesses(gpu))
    return counted(computing, "compute task") if computing else ""


def _throttle_reasons(gpu: Any) -> str:
    bits = pynvml.nvmlDeviceGetCurrentClocksEventReasons(gpu)
    return " and ".join(name for bit, name in _THROTTLING.items() if bits & bit)


def installed_gpus() -> list[tuple[str, int]]:
    """The name and architecture of each. Unlike CUDA, NVML tells these without opening the GPU."""
    found = []
    with suppress(pynvml.NVMLError):
        pynvml.nvmlInit()
        try:
            for index in range(pynvml.nvmlDeviceGetCount()):
                gpu = pynvml.nvmlDeviceGetHandleByIndex(index)
                major, minor = pynvml.nvmlDeviceGetCudaComputeCapability(gpu)
                found.append((pynvml.nvmlDeviceGetName(gpu), 10 * major + minor))
        finally:
            pynvml.nvmlShutdown()
    return found


def gpu_facts(bus_id: str, cuda_driver: str) -> dict[str, str]:
    """Context for a result file. What the driver will not say is left out."""
    questions: dict[str, Callable[[Any], str]] = {
        "driver": lambda _: f"{pynvml.nvmlSystemGetDriverVersion()} {cuda_driver}",
        "link": _link,
        "other_users": _other_users,
        "throttle_reasons": _throttle_reasons,
    }
    facts = {}
    with suppress(pynvml.NVMLError):
        pynvml.nvmlInit()
        try:
            gpu = pynvml.nvmlDeviceGetHandleByPciBusId(bus_id)
            for key, ask in questions.items():
                with suppress(pynvml.NVMLError):
                    facts[key] = ask(gpu)
        finally:
            pynvml.nvmlShutdown()
    return {key: value for key, value in facts.items() if value}
