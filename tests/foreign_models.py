"""Small ONNX models in the shapes that other people's tools export."""

import numpy as np
import onnx
from onnx import numpy_helper, parser

# Linear controllers: push right where the weighted sum of the observation is positive.
CLASSIC_GAINS = [0.1, 0.5, 10.0, 2.0]
TUTORIAL_GAINS = [0.05, 0.2, -3.0, -0.2]

FOREVER = """(float[N, 4] x) => (float[N, 4] y, float[N, 2] scores) {
    yes = Constant <value = bool {1}> ()
    y = Loop ("", yes, x) <body = again (int64 i, bool go, float[N, 4] a) => (bool on, float[N, 4] b) {
        on = Identity (go)
        b = Neg (a)
    }>
    scores = MatMul (y, w)
}"""


def save(path, graph, external=False, ir_version=9, opset=17, data_name=None, **weights):
    """Write a model from ONNX's text form, with `weights` as its initialisers."""
    model = parser.parse_model(f'<ir_version: {ir_version}, opset_import: ["" : {opset}]> model {graph}')
    for name, values in weights.items():
        values = values if isinstance(values, np.ndarray) else np.array(values, np.float32)
        model.graph.initializer.append(numpy_helper.from_array(values, name))
    location = data_name or f"{path.name}.data"
    onnx.save(model, path, save_as_external_data=external, location=location, size_threshold=0)
    return path


def left_right_scores(gains):
    return np.outer(gains, [-1, 1]).astype(np.float32)


def linear(path, weights, external=False):
    """A free batch in, scores or continuous actions out."""
    inputs, outputs = np.shape(weights)
    graph = f"(float[N, {inputs}] x) => (float[N, {outputs}] y) {{ y = MatMul (x, w) }}"
    return save(path, graph, external, w=weights)


def never_returning(path):
    return save(path, FOREVER, w=left_right_scores(CLASSIC_GAINS))
