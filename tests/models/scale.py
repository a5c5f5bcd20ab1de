"""Measures `scan` on MiniLM and on large models, and what `fix` costs: `nox -s scan-benchmark`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper

from onehot_suite import machine

WIDTH, LAYERS = 4096, 48
STEPS = ("Add", "Max", "Mod", "Min", "Identity")
COMMAND, OPTIONS = (sys.executable, "-m", "onehot_suite"), ("--from=torch", "--on=onnxruntime")


def save(path, nodes, inputs, weights=()):
    constants = {"n": np.array(5), "values": np.array([0, 1], np.float32)}
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    nodes.append(helper.make_node("OneHot", [nodes[-1].output[0], "n", "values"], ["y"]))
    outputs = [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)]
    graph = helper.make_graph(nodes, "scale", inputs, outputs, [*initializers, *weights])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
    path.write_bytes(model.SerializeToString())
    return path


def chain(folder, length):
    """Every node is one that the ranges are carried through."""
    steps = (STEPS[n % len(STEPS)] for n in range(length))
    nodes = [
        helper.make_node(step, [f"t{n}", "n"][: 1 + (step != "Identity")], [f"t{n + 1}"])
        for n, step in enumerate(steps)
    ]
    inputs = [helper.make_tensor_value_info("t0", TensorProto.INT64, [8])]
    return save(folder / "chain.onnx", nodes, inputs)


def heavy(folder):
    layer, weights, nodes = np.random.default_rng(0).random((WIDTH, WIDTH), np.float32), [], []
    with (folder / "weights.bin").open("wb") as file:
        for n in range(LAYERS):
            weight = TensorProto(name=f"w{n}", dims=layer.shape, data_type=TensorProto.FLOAT)
            weight.data_location = TensorProto.EXTERNAL
            weight.external_data.add(key="location", value="weights.bin")
            weight.external_data.add(key="offset", value=str(file.tell()))
            layer.tofile(file)
            weights.append(weight)
            nodes.append(
                helper.make_node(
                    ("Gather", "MatMul", "Add")[n and 1 + n % 2], [f"w{n}", f"t{n}"], [f"t{n + 1}"]
                )
            )
    nodes.append(helper.make_node("ArgMax", [f"t{LAYERS}"], ["class"], axis=1))
    inputs = [helper.make_tensor_value_info("t0", TensorProto.INT64, [WIDTH])]
    return save(folder / "heavy.onnx", nodes, inputs, weights)


def lookups(folder, count):
    """Each site has an input, an offset, a table of its own size, and 100 nodes after it."""
    inputs, nodes, weights = [], [], [numpy_helper.from_array(np.array(1), "one")]
    for n in range(count):
        inputs.append(helper.make_tensor_value_info(f"ids{n}", TensorProto.INT64, [8]))
        table = np.random.default_rng(n).random((10_000 + n, 64), np.float32)
        weights.append(numpy_helper.from_array(table, f"table{n}.weight"))
        nodes += [
            helper.make_node("Add", [f"ids{n}", "one"], [f"rows{n}"]),
            helper.make_node(
                "Gather", [weights[-1].name, f"rows{n}"], [f"t{n}/0"], f"/table{n}/Gather"
            ),
            *(helper.make_node("Tanh", [f"t{n}/{k}"], [f"t{n}/{k + 1}"]) for k in range(100)),
        ]
    nodes.append(helper.make_node("Sum", [f"t{n}/100" for n in range(count)], ["total"]))
    nodes.append(helper.make_node("ArgMax", ["total"], ["class"], axis=0))
    return save(folder / "lookups.onnx", nodes, inputs, weights)


def measure(label, path, folder):
    """The best of three runs of the whole command, with ONNX Runtime's worker."""
    command = [*COMMAND, "scan", path, *OPTIONS]
    runs = []
    for _ in range(3):
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) in (0, 1)
        runs.append((time.perf_counter() - started, usage.ru_maxrss / 1024))
    seconds, megabytes = min(runs)  # The memory is that of the largest process.
    print(f"{label}: {seconds:.2f} s, {megabytes:.0f} MiB")
    return seconds


def cost_of_fix(path, folder, turns=200):
    """The two models run in turns, so that both meet the same noise."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    fixed = folder / "fixed.onnx"
    subprocess.run([*COMMAND, "fix", path, *OPTIONS, "-o", fixed], check=True, capture_output=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # An idle session's threads would spin beside the other's.
    sessions = [onnxruntime.InferenceSession(each, options) for each in (path, fixed)]
    for length in (16, 128):
        ids = np.random.default_rng(0).integers(30522, size=(1, length))
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        before, after = (session.run(None, feed)[0].tobytes() for session in sessions)
        assert before == after
        seconds = [], []
        for turn in range(turns):
            for at in (0, 1) if turn % 2 else (1, 0):
                started = time.perf_counter()
                sessions[at].run(None, feed)
                seconds[at].append(time.perf_counter() - started)
        ratio = statistics.median(new / old for old, new in zip(*seconds, strict=True))
        usual = statistics.median(seconds[0]) * 1000
        print(f"Fixed, on {length} tokens: {ratio - 1:+.1%} of {usual:.1f} ms, and the same bits.")


if __name__ == "__main__":
    print(machine.describe()["cpu"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        minilm = [
            hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{file}.onnx")
            for file in ("model", "model_quantized")
        ]
        for path in minilm:
            measure(f"MiniLM's {Path(path).name}", path, folder)
        measure(f"{LAYERS * WIDTH**2 * 4 / 1e9:.1f} GB of weights", heavy(folder), folder)
        small, large = (
            measure(f"{n:,} nodes", chain(folder, n), folder) for n in (10_000, 100_000)
        )
        print(f"Ten times the nodes take {large / small:.1f} times as long.")
        small, large = (measure(f"{n} lookups", lookups(folder, n), folder) for n in (8, 80))
        print(f"Ten times the nodes, sites and weights take {large / small:.1f} times as long.")
        cost_of_fix(minilm[0], folder)  # Last, as a child's peak memory starts at its parent's.
