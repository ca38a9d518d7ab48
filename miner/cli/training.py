"""The commands that rebuild and score the models."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from miner.cli.options import DeviceOption, EncoderOption, JsonOption, ModelOption
from miner.cli.output import print_table

_STEPS = ("network", "parser", "reranker")

_Part = Annotated[
    Literal["all", "network", "parser", "reranker"], Argument(help="Which part of the model.")
]
_Data = Annotated[
    Path,
    Option(exists=True, file_okay=False, metavar="DIR", help="Holds corpora/ and treebanks/."),
]


def train(
    data: _Data,
    output: Annotated[Path, Option(metavar="DIR", help="The model folder to write.")],
    part: _Part = "all",
    encoder: EncoderOption = None,
    epochs: Annotated[
        int | None, Option(min=1, help="By default, as for the shipped model.")
    ] = None,
    seed: Annotated[
        int, Option(help="For sampling, initial weights and the order of batches.")
    ] = 1,
    device: DeviceOption = "auto",
) -> None:
    """Train a model folder from public corpora. A stopped job resumes from its last epoch.

    The reranker needs the network and the parser in the same folder.
    """
    from miner.training.steps import Training

    training = Training(data, output, encoder, device, seed, epochs)
    for step in _STEPS if part == "all" else [part]:
        getattr(training, step)()


def evaluate(
    data: _Data,
    part: _Part = "all",
    model: ModelOption = None,
    encoder: EncoderOption = None,
    device: DeviceOption = "auto",
    as_json: JsonOption = False,
) -> None:
    """Score a model on RegulaTome's dev set and on the treebanks' test parts, in percent."""
    from miner.model_folder import SHIPPED_MODEL
    from miner.training.scorecard import Scorecard

    card = Scorecard(data, model or SHIPPED_MODEL, encoder, device)
    scores = {
        step: {measure: round(100 * value, 1) for measure, value in getattr(card, step)().items()}
        for step in (_STEPS if part == "all" else [part])
    }
    if as_json:
        typer.echo(json.dumps(scores, indent=2))
        return
    rows = [
        [step, measure.replace("_", " "), str(value)]
        for step, measures in scores.items()
        for measure, value in measures.items()
    ]
    print_table(["part", "measure", "percent"], rows)
