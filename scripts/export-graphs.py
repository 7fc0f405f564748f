"""Writes server/models/graphs/: each model's ONNX graph, whose weights are references into its publisher's file.

Run it only to change a model: python export-graphs.py NAME FOLDER, where NAME is `entailment` or `embedding` and FOLDER
holds the model's config.json and model.safetensors. It needs torch, transformers and onnx.
"""

import json
import sys
import tempfile
from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper
from transformers import AutoModel, AutoModelForSequenceClassification

name, folder = sys.argv[1], Path(sys.argv[2])
loader = AutoModelForSequenceClassification if name == "entailment" else AutoModel


class OneText(torch.nn.Module):
    """Takes one unpadded text, so it needs no mask. Gives class probabilities or a unit vector."""

    def __init__(self):
        super().__init__()
        self.model = loader.from_pretrained(folder, attn_implementation="eager", dtype=torch.float32)

    def forward(self, ids):
        output = self.model(input_ids=ids)[0]
        return output.softmax(-1) if name == "entailment" else torch.nn.functional.normalize(output.mean(1))


with tempfile.TemporaryDirectory() as scratch:
    exported = f"{scratch}/model.onnx"
    # Folding constants would rename the weights.
    torch.onnx.export(
        OneText().eval(), (torch.arange(5, 25)[None],), exported, dynamo=False, opset_version=17,
        do_constant_folding=False, input_names=["ids"], output_names=["output"], dynamic_axes={"ids": {1: "tokens"}},
    )
    model = onnx.load(exported)

with open(folder / "model.safetensors", "rb") as weights:
    header_length = int.from_bytes(weights.read(8), "little")
    header = json.loads(weights.read(header_length))

graph = model.graph
nodes = list(graph.node)
for tensor in graph.initializer:
    stored = header.get(tensor.name.removeprefix("model."))
    if stored is None or stored["dtype"] not in ("F16", "F32"):
        continue
    start, end = stored["data_offsets"]
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in {"location": "model.safetensors", "offset": 8 + header_length + start, "length": end - start}.items():
        tensor.external_data.add(key=key, value=str(value))
    if stored["dtype"] == "F32":
        continue
    tensor.data_type = TensorProto.FLOAT16
    if "word_embeddings" in tensor.name:
        # Cast after the lookup, or the whole table would be copied into memory.
        place, lookup = next((at, node) for at, node in enumerate(nodes) if tensor.name in node.input)
        full, lookup.output[0] = lookup.output[0], "embeddings.half"
        nodes.insert(place + 1, helper.make_node("Cast", ["embeddings.half"], [full], to=TensorProto.FLOAT))
    else:
        full, tensor.name = tensor.name, f"{tensor.name}.half"
        nodes.insert(0, helper.make_node("Cast", [tensor.name], [full], to=TensorProto.FLOAT))

for node in nodes:
    node.ClearField("name")
    node.ClearField("doc_string")
graph.ClearField("node")
graph.node.extend(nodes)
target = Path(__file__).parent.parent / "server/models/graphs" / f"{name}.onnx"
target.write_bytes(model.SerializeToString())
