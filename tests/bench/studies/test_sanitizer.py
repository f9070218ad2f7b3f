"""compute-sanitizer on every study, at small sizes."""

import shutil

import pytest

from programs import built, execute, sets

pytestmark = [pytest.mark.gpu, pytest.mark.alone]

SMALL = {
    "overheads": "bytes=0,4099",
    "reduce_loop": "sites=33,1025,40000 passes=6 block=128 batch=4 depth=3",
    "event_loop": "reactions=7,32,70,1100 events=40 batch=16",
    "staging": "table=1000 reads=1 pattern=random,broadcast",
    "compaction": "items=3001 density=0.5 width=1,4 target=host,device block=64 chunks=2",
    "compaction filter": "solver=filter items=7001 density=.5 target=host,device block=64 chunks=2",
    "compaction reader": "items=3001 density=0.5 target=device reader=count_on_device block=64",
    "transfer": "bytes=4099,600000 direction=to_host,to_device,in_turn",
    "batching": "piece=12,64 pieces=5 spacing=even direction=to_host,to_device",
    "overlap": "chunks=5 ratio=0.01 bytes=10000 copies=both,upload,download",
    "launches": "kernels=3 blocks=1,3 changes=nothing,arguments,shape",
    "waiting": "duration=10",
    "fusion": "basis=4,12,24 series=17 precision=double,float cap=128",
    "fusion even": "basis=8,16 series=70 cap=128",
    "nested_loop": "iterations=33 block=32",
    "solver_loop": "unknowns=33,1025,40000 passes=3 block=128 batch=4 shared_kib=4",
    "solver_loop in two blocks": "unknowns=1300,3500,7000,9000 passes=2 blocks=2 batch=4",
    "ensemble": "problems=5 sites=7,700,1900 block=64 batch=36 depth=2 streams=2",
    "event_loop trajectories": "reactions=7,70 events=40 trajectories=3 lanes=1,4,32",
    "kmeans": "points=1025 block=128 copies=32",
    "jacobi": "side=33 block=128 batch=12",
}

# Only memcheck supports dynamic parallelism, with which the price list's relocatable rows are
# linked. Its long kernels use no shared memory, which is all that racecheck looks at, and would
# take it minutes. racecheck reports hazards inside cuSPARSE's own kernel. Its version 2025.3
# crashes at random, in its own thread, on WHILE graphs. It sees their kernels in other
# strategies, since setting a condition adds no use of shared memory.
LEFT_OUT = {
    "memcheck": "^$",
    "synccheck": "dynamic_parallelism|child_launch|device_launch|relocatable",
    "racecheck": "dynamic_parallelism|device_launch|solver_loop/libraries|graph_while|while_pass|"
    "overheads/(child|.*read|.*copy|.*write|link|arithmetic|.*barrier|whole|relocatable)",
}


@pytest.mark.parametrize("tool", LEFT_OUT)
@pytest.mark.parametrize("study", SMALL)
def test_the_sanitizer_is_clean(study, tool):
    if shutil.which("compute-sanitizer") is None:
        pytest.skip("compute-sanitizer is not installed")
    sanitizer = ["compute-sanitizer", f"--tool={tool}", "--error-exitcode=9", "--print-limit=3"]
    flags = ["--check", f"--benchmark_filter=-{LEFT_OUT[tool]}", *sets(SMALL[study])]
    said = execute(*sanitizer, built(study.split()[0]), *flags).stdout
    assert " right" in said
    assert "SUMMARY: 0 " in said
