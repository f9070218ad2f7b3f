"""Races in Python on a GPU. Each test is skipped without its framework."""

import importlib.util
import json
import statistics

import pytest

from programs import ROOT, stratbench
from scripts import Script

pytestmark = [pytest.mark.gpu, pytest.mark.alone]


def needs(module):
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason=f"no {module}")


@pytest.fixture
def script(tmp_path):
    def write(imports, body, axes="n=stratbench.only_these([4096])"):
        return Script(tmp_path / "mine.py", f"import stratbench, {imports}\n", axes, body)

    return write


def median(rows, key="real_time"):
    return statistics.median(row[key] for row in rows if key in row)


@needs("torch")
def test_of_six_products_two_get_the_true_time_and_four_fail(tmp_path):
    stratbench("run", ROOT / "examples/python/six_products.py", "--out", tmp_path, status=1)
    rows = {}
    for row in json.loads((tmp_path / "six_products.json").read_text())["benchmarks"]:
        rows.setdefault(row["name"].split("/")[1], []).append(row)
    timed = {name for name, own in rows.items() if "error_message" not in own[0]}
    assert timed == {"honest", "honest_graph", "side_stream"}
    assert median(rows["side_stream"]) > 0.95 * median(rows["honest"], "gpu_time_us")
    assert "another stream" in rows["side_stream_graph"][0]["error_message"]
    assert "changes its input" in rows["changes_its_input"][0]["error_message"]
    assert "keep a result" in rows["cached_and_cloned"][0]["error_message"]


@needs("torch")
def test_pytorch_with_views_half_types_and_graphs_that_cannot_be(script):
    race = script(
        "torch",
        """
        x = at.input(torch.randn(n, 66, device='cuda', dtype=kind)[:, 1:65].T, 'x')
        on_host, other = at.on_host(x), torch.cuda.Stream()
        def without_zeros():
            out = torch.empty(64, n, device='cuda', dtype=kind)
            return out.masked_scatter_(x > 0, x[x > 0])
        def on_default_stream():
            with torch.cuda.stream(torch.cuda.default_stream()):
                return x.relu()
        def with_a_constant_beside():
            with torch.cuda.stream(other):
                torch.cuda._sleep(10_000)
            return x.relu()
        def spoils_its_capture():
            if torch.cuda.is_current_stream_capturing():
                torch.cuda.current_stream().synchronize()
            return x.relu()
        at.variant('relu', x.relu)
        at.variant('spoils_its_capture', spoils_its_capture)
        at.variant('view', lambda: x.T.clamp(min=0).T + 0 * torch.rand(1, device='cuda').to(kind))
        at.variant('reads', lambda: x.clamp(min=x.new_zeros(1).item()))
        at.variant('on_default_stream', on_default_stream)
        at.variant('beside', with_a_constant_beside)
        at.variant('without_zeros', without_zeros)
        at.variant('cpu_relu', on_host.relu)
        at.reference(lambda: torch.where(x > 0, x.double(), 0))
        """,
        "n=stratbench.only_these([512]), kind=[torch.float16, torch.bfloat16]",
    )
    said = race.outcomes(status=1)
    assert {name for name, fault in said.items() if not fault} == {
        *("relu", "relu_graph", "spoils_its_capture", "view", "view_graph", "reads"),
        *("on_default_stream", "beside", "cpu_relu"),
    }
    assert "wrong answer" in said["without_zeros"]
    assert "waits for the GPU" in said["reads_graph"]
    assert "default stream" in said["on_default_stream_graph"]
    assert "another stream" in said["beside_graph"]
    assert "cannot be captured" in said["spoils_its_capture_graph"]
    assert median(race.rows("relu"), "gpu_time_us") < median(race.rows("relu_graph"))


@needs("torch")
def test_a_forward_and_backward_pass_and_a_lost_context(script):
    said = script(
        "torch",
        """
        model = at.constant(torch.nn.Linear(32, 32).cuda())
        x = at.input(torch.randn(n, 32, device='cuda', requires_grad=True))
        def both(activation):
            y = activation(model(x))
            return y, torch.autograd.grad(y.square().sum(), [x, model.weight])
        def backward():
            model.zero_grad()
            x.grad = None
            y = model(x).tanh()
            y.square().sum().backward()
            return y, x.grad, model.weight.grad
        at.variant('grad', lambda: both(torch.tanh))
        at.variant('backward', backward)
        at.variant('no_slope', lambda: both(lambda z: z + (z.tanh() - z).detach())).no_graph()
        at.variant('out_of_range', lambda: x[torch.full((1,), n, device='cuda')]).no_graph()
        """,
    ).outcomes(status=1)
    right = {name for name, fault in said.items() if not fault}
    assert right == {"grad", "grad_graph", "backward", "backward_graph"}
    assert "of answer 1" in said["no_slope"]
    assert "poisoned the CUDA context" in said["out_of_range"]


@needs("torch")
def test_a_training_step_has_a_graph_unless_a_short_kernel_escapes_it(script):
    said = script(
        "torch",
        """
        layers = torch.nn.Linear(256, 512), torch.nn.GELU(), torch.nn.Linear(512, 10)
        model, other = torch.nn.Sequential(*layers).cuda(), torch.cuda.Stream()
        at.output(model, 'weights')
        x = at.input(torch.randn(n, 256, device='cuda'))
        optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
        def step():
            optimizer.zero_grad()
            model(x).square().mean().backward()
            optimizer.step()
        def beside():
            with torch.cuda.stream(other):
                torch.cuda._sleep(10_000)
            step()
        at.variant('step', step)
        at.variant('beside', beside)
        """,
    ).outcomes()
    assert [name for name, fault in said.items() if fault] == ["beside_graph"]
    assert "another stream" in said["beside_graph"]


@needs("torch")
def test_undeclared_inputs_let_no_kept_result_pass(script):
    body = """
        x = torch.randn(n, device='cuda')
        at.variant('cloned', lambda kept={}: (kept or kept.update(y=-x) or kept)['y'].clone())
        """
    assert "declare the inputs" in script("torch", body).outcomes(status=None)["cloned"]


@needs("torch")
def test_compiled_code_stays_compiled_at_the_twelfth_size(script):
    body = """
        x = at.input(torch.randn(n, device='cuda'))
        def negated(x):
            assert torch.compiler.is_compiling()
            return -x
        compiled = torch.compile(negated, backend='eager')
        at.variant('compiled', lambda: compiled(x.view([1] * (n - 64) + [n])).ravel()).no_graph()
        """
    race = script("torch", body, "n=stratbench.only_these(range(64, 76))")
    assert race.outcomes() == {"compiled": ""}


@needs("cupy")
def test_cupy_has_graphs_whose_temporaries_last(script):
    race = script(
        "cupy",
        """
        x = at.input(cupy.random.rand(n, dtype='f4'))
        at.variant('plain', lambda: (x * x + 1) * x)
        at.variant('other', lambda: x + x * x * x)
        at.variant('unwritten', lambda: cupy.empty_like(x)).no_graph()
        at.variant('cpu_numpy', lambda x=at.on_host(x): x + x**3)
        """,
    )
    said = race.outcomes(status=1)
    assert [name for name, fault in said.items() if fault] == ["unwritten"]
    assert median(race.rows("plain_graph")) < median(race.rows("plain"))


@needs("jax")
def test_jax_is_waited_for_and_has_no_graphs(script):
    race = script(
        "os\nos.environ['XLA_PYTHON_CLIENT_PREALLOCATE'] = 'false'\nimport jax",
        """
        x = at.input(jax.random.normal(jax.random.key(at.seed), (n, n)))
        jitted = jax.jit(lambda x: jax.numpy.tanh(x) * x)
        at.variant('plain', lambda: jax.numpy.tanh(x) * x)
        at.variant('jitted', lambda: jitted(x))
        at.variant('cached', lambda kept=jitted(x): kept + 0)
        """,
    )
    said = race.outcomes(status=1)
    assert {name: bool(fault) for name, fault in said.items()} == {
        "plain": False,
        "jitted": False,
        "cached": True,
    }
    # No GPU moves these 128 MiB in less.
    assert median(race.rows("jitted")) > 15
