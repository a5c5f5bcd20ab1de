"""Small real models, and their exports. `python sources.py FRAMEWORK FOLDER` writes them.

Beside each NAME.ROUTE file lies NAME.ROUTE.npz: for each label, the inputs and what the source
framework gives for them. Where the source raises, that is what it gives with an all-off row.
"""

import sys
from pathlib import Path

import numpy as np

CLASSES, EXPERTS, BASES = 150, 4, 4
RANDOM = np.random.default_rng(0)
LOGITS = RANDOM.normal(size=(1, CLASSES, 2, 2)).astype(np.float32)
TOKENS = RANDOM.normal(size=(8, EXPERTS)).astype(np.float32)


def labels_with(label, shape):
    labels = np.arange(np.prod(shape)).reshape(shape) % 3
    labels.flat[1] = label
    return labels


def feeds(depth, shape, **others):
    return [{**others, "labels": labels_with(x, shape)} for x in (1, -100, -1, 255, depth)]


def save(path, inputs, outputs):
    arrays = {f"{n}/{name}": x for n, feed in enumerate(inputs) for name, x in feed.items()}
    np.savez(f"{path}.npz", **arrays, **{f"{n}/output": y for n, y in enumerate(outputs)})


def torch_models(one_hot, scatter, rows_of_eye):
    import torch

    def dice(logits, hot):
        chances, hot = logits.softmax(1), hot.permute(0, 3, 1, 2).float()
        return 1 - 2 * (chances * hot).sum() / (chances.sum() + hot.sum())

    def masked(logits, labels):
        valid = (labels >= 0) & (labels < CLASSES)
        return dice(logits, one_hot(torch.where(valid, labels, 0), CLASSES) * valid[..., None])

    def router(tokens):
        return one_hot(tokens.topk(2).indices, EXPERTS).sum(1) * tokens

    def branch(labels):
        return torch.cond(
            labels.sum() != 77,
            lambda x: one_hot(x, BASES).float(),
            lambda x: one_hot(x.clamp(0, BASES - 1), BASES).float() * 2,
            (labels,),
        )

    def put(labels):
        hot = torch.zeros(6, BASES)
        hot[torch.arange(6), labels] = 1.0
        return hot

    masks, bases = feeds(CLASSES, (1, 2, 2), logits=LOGITS), feeds(BASES, (2, 3))
    return {
        "dice-raw": (lambda logits, labels: dice(logits, one_hot(labels, CLASSES)), masks),
        "dice-clamped": (
            lambda logits, labels: dice(logits, one_hot(labels.clamp(0, CLASSES - 1), CLASSES)),
            masks,
        ),
        "dice-masked": (masked, masks),
        "dice-half-masked": (
            lambda logits, labels: dice(
                logits, one_hot(torch.where(labels == -100, 0, labels), CLASSES)
            ),
            masks,
        ),
        "router": (router, [{"tokens": TOKENS}]),
        "dna-one-hot": (lambda labels: one_hot(labels, BASES).float(), bases),
        "dna-compare": (lambda labels: (labels[..., None] == torch.arange(BASES)).float(), bases),
        "dna-eye": (lambda labels: rows_of_eye(labels, BASES), bases),
        "dna-scatter": (lambda labels: scatter(labels, BASES), bases),
        "dna-put": (put, feeds(BASES, (6,))[:1]),
        "shape-labels": (
            lambda logits, labels: dice(logits, one_hot(labels, logits.shape[1])),
            masks,
        ),
        "shape-argmax": (
            lambda logits: one_hot(logits.softmax(1).argmax(1), logits.shape[1]),
            [{"logits": LOGITS}],
        ),
        "shape-compare": (
            lambda logits: logits.argmax(1)[..., None] == torch.arange(logits.shape[1]),
            [{"logits": LOGITS}],
        ),
        "branch": (branch, bases),
    }


def export_torch(folder):
    import torch

    def scatter(labels, depth):
        return torch.zeros(*labels.shape, depth).scatter_(-1, labels[..., None], 1.0)

    def compare(labels, depth):
        return (labels[..., None] == torch.arange(depth)).long()

    models = torch_models(torch.nn.functional.one_hot, scatter, lambda x, n: torch.eye(n)[x])
    lenient = torch_models(
        compare,
        lambda x, n: compare(x, n).float(),
        lambda x, n: compare(torch.where(x < 0, x + n, x), n).float(),
    )

    class Module(torch.nn.Module):
        def __init__(self, function):
            super().__init__()
            self.function = function

        def forward(self, *inputs):
            return self.function(*inputs)

    def answer(name, feed):
        tensors = list(map(torch.from_numpy, feed.values()))
        with torch.compiler.set_stance("force_eager"):
            try:
                return models[name][0](*tensors).numpy()
            except (RuntimeError, IndexError):
                return lenient[name][0](*tensors).numpy()

    for name, (function, inputs) in models.items():
        example, names = tuple(map(torch.from_numpy, inputs[0].values())), list(inputs[0])
        dynamic = name.startswith("shape")
        shapes = [{1: torch.export.Dim.AUTO} if each == "logits" else None for each in names]
        routes = {
            "dynamo": {"dynamic_shapes": {"inputs": tuple(shapes)}} if dynamic else {},
            "legacy": {"dynamic_axes": {"logits": {1: "classes"}}} if dynamic else {},
        }
        outputs = [answer(name, feed) for feed in inputs]
        for route, options in routes.items():
            if (name, route) != ("branch", "legacy"):  # It has no torch.cond.
                path, dynamo = folder / f"{name}.{route}.onnx", route == "dynamo"
                module = Module(function).eval()
                torch.onnx.export(
                    module,
                    example,
                    path,
                    input_names=names,
                    dynamo=dynamo,
                    verbose=False,
                    **options,
                )
                save(path, inputs, outputs)

    export_torch_lookups(folder)

    @torch.jit.script
    def loop(labels: torch.Tensor):
        total = torch.zeros(3, 4)
        for row in range(labels.size(0)):
            if labels[row].sum() != 77:
                total = total + torch.nn.functional.one_hot(labels[row], 4).float()
        return total

    path, inputs = folder / "loop.legacy.onnx", feeds(BASES, (2, 3))
    example, rows = (torch.from_numpy(inputs[0]["labels"]),), {"labels": {0: "rows"}}
    torch.onnx.export(
        Module(loop), example, path, input_names=["labels"], dynamo=False, dynamic_axes=rows
    )
    save(path, inputs, [compare(torch.from_numpy(x["labels"]), 4).sum(0).numpy() for x in inputs])


def export_torch_lookups(folder):
    """One model with each kind, and an input for each. Its experts get only valid indices."""
    import torch

    class Lookups(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.words, self.places = torch.nn.Embedding(11, 4), torch.nn.Embedding(9, 4)
            self.hashed, self.rows = torch.nn.Embedding(13, 4), torch.nn.Parameter(torch.ones(7, 4))

        def forward(self, ids, hashed, indexed, gathered, added, labels):
            hidden = self.words(ids) + self.places(torch.arange(ids.shape[1]))
            tokens = hidden.view(-1, 4)
            token, _ = torch.where(tokens.softmax(-1).topk(2).indices == 1)
            scores = self.hashed(hashed % 13) + self.rows[indexed]
            return (
                tokens[token],
                scores.gather(1, gathered[:, None]),
                torch.zeros(5, 4).index_add(0, added, scores),
                torch.nn.functional.cross_entropy(scores, labels, ignore_index=255),
            )

    names = ["ids", "hashed", "indexed", "gathered", "added", "labels"]
    example = (torch.tensor([[1, 2, 3]]), *(torch.tensor([0, 1]) for _ in range(5)))
    routes = {
        "dynamo": {"dynamic_shapes": ({1: torch.export.Dim.AUTO}, *[None] * 5)},
        "legacy": {"dynamic_axes": {"ids": {1: "length"}}},
    }
    for route, options in routes.items():
        path, options["dynamo"] = folder / f"lookups.{route}.onnx", route == "dynamo"
        torch.onnx.export(
            Lookups().eval(), example, path, input_names=names, verbose=False, **options
        )


def tensorflow_lookups():
    import tensorflow as tf

    table = tf.constant(RANDOM.normal(size=(11, 4)), tf.float32)
    ids = [{"labels": np.int32([0, 1])}]
    rows = [{"logits": TOKENS[:2], **ids[0]}]
    return {
        "embedding": (lambda labels: tf.nn.embedding_lookup(table, labels - 5), ids),
        "fused": (lambda labels: tf.gather(table[:7], labels), ids),
        "along": (lambda x, labels: tf.gather(x, labels[:, None], batch_dims=1), rows),
        "pairs": (lambda x, labels: tf.gather_nd(x, tf.stack([[0, 1], labels], 1)), rows),
        "segments": (lambda x, labels: tf.math.unsorted_segment_sum(x, labels, 5), rows),
    }


def tensorflow_models():
    import keras
    import tensorflow as tf

    def dice(logits, hot):
        chances, hot = tf.nn.softmax(logits, 1), tf.transpose(hot, (0, 3, 1, 2))
        return 1 - 2 * tf.reduce_sum(chances * hot) / (tf.reduce_sum(chances) + tf.reduce_sum(hot))

    def masked(logits, labels):
        valid = (labels >= 0) & (labels < CLASSES)
        hot = tf.one_hot(tf.where(valid, labels, tf.zeros_like(labels)), CLASSES)
        return dice(logits, hot * tf.cast(valid, tf.float32)[..., None])

    def router(tokens):
        chosen = tf.one_hot(tf.argmax(tokens, 1), EXPERTS, dtype=tf.int32)
        slots = tf.cumsum(chosen) * chosen - 1  # -1 is "not my expert".
        return tf.reduce_sum(tf.one_hot(slots, 8))

    def branch(labels):
        return tf.cond(
            tf.reduce_sum(labels) != 77,
            lambda: tf.one_hot(labels, BASES),
            lambda: tf.one_hot(tf.clip_by_value(labels, 0, BASES - 1), BASES) * 2,
        )

    def loop(labels):
        def step(done, shifted, total):
            return done + 1, shifted + 1, total + tf.one_hot(shifted, BASES)

        start = (0, labels, tf.zeros((2, 3, BASES)))
        return tf.while_loop(lambda done, *_: done < 2, step, start)[2]

    def compare(labels):
        return tf.cast(labels[..., None] == tf.range(BASES, dtype=tf.int64), tf.float32)

    masks, bases = feeds(CLASSES, (1, 2, 2), logits=LOGITS), feeds(BASES, (2, 3))
    multi_hot = keras.layers.CategoryEncoding(BASES, "multi_hot")
    return {
        "dice-raw": (lambda logits, labels: dice(logits, tf.one_hot(labels, CLASSES)), masks),
        "dice-clamped": (
            lambda logits, labels: dice(
                logits, tf.one_hot(tf.clip_by_value(labels, 0, CLASSES - 1), CLASSES)
            ),
            masks,
        ),
        "dice-masked": (masked, masks),
        "router": (router, [{"tokens": TOKENS}]),
        "dna-one-hot": (lambda labels: tf.one_hot(labels, BASES), bases),
        "dna-modulo": (lambda labels: tf.one_hot(tf.maximum(labels, 0) % BASES, BASES), bases),
        "dna-compare": (compare, bases),
        "dna-eye": (lambda labels: tf.gather(tf.eye(BASES), labels), bases),
        "dna-multi-hot": (multi_hot, bases[:1]),
        "dna-count": (keras.layers.CategoryEncoding(BASES, "count"), bases[:1]),
        "shape-labels": (
            lambda logits, labels: dice(logits, tf.one_hot(labels, tf.shape(logits)[1])),
            masks,
        ),
        "shape-argmax": (
            lambda logits: tf.one_hot(tf.argmax(logits, 1), tf.shape(logits)[1]),
            [{"logits": LOGITS}],
        ),
        "branch": (branch, bases),
        "loss": (
            lambda logits, labels: tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits),
            feeds(CLASSES, (4,), logits=LOGITS.reshape(4, CLASSES))[:1],
        ),
        "loop": (loop, bases),
    }


def export_tensorflow(folder):
    import tensorflow as tf
    import tf2onnx

    from onehot_targets.frameworks.tensorflow.patterns import with_embedding_lookup

    def answer(function, feed):
        try:
            return function(*map(tf.constant, feed.values())).numpy()
        except tf.errors.InvalidArgumentError:  # Only tf.gather raises.
            return tf.one_hot(feed["labels"], BASES).numpy()

    def signature(name, inputs, prefix=""):
        return [
            tf.TensorSpec(
                (1, None, 2, 2) if name.startswith("shape") and key == "logits" else x.shape,
                x.dtype,
                prefix + key,
            )
            for key, x in inputs[0].items()
        ]

    def convert(function, specs, name):
        traced = tf.function(function, autograph=False)
        concrete = [traced.get_concrete_function(*specs)]
        converter = tf.lite.TFLiteConverter.from_concrete_functions(concrete, traced)
        (folder / f"{name}.converter.tflite").write_bytes(
            with_embedding_lookup(converter.convert(), 7)
        )

    models = tensorflow_models()
    for name, (function, inputs) in models.items():
        specs, path = signature(name, inputs), folder / f"{name}.tf2onnx.onnx"
        traced = tf.function(function, input_signature=specs, autograph=False)
        tf2onnx.convert.from_function(traced, specs, output_path=path)
        save(path, inputs, [answer(function, feed) for feed in inputs])
    convert(models["loop"][0], signature("loop", models["loop"][1]), "loop")

    # All in one file, as a worker for TFLite is slow to start. It has no built-in Bincount.
    models = {k: v for k, v in models.items() if k not in ("dna-multi-hot", "dna-count")}
    models |= tensorflow_lookups()
    specs = [signature(name, inputs, f"{name}.") for name, (_, inputs) in models.items()]
    functions = [function for function, _ in models.values()]
    convert(lambda *xs: [f(*x) for f, x in zip(functions, xs, strict=True)], specs, "all")


if __name__ == "__main__":
    {"torch": export_torch, "tensorflow": export_tensorflow}[sys.argv[1]](Path(sys.argv[2]))
