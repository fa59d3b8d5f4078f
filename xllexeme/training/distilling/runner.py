"""From a recipe to a student's folder."""

import json
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
import xxhash
from safetensors.torch import save

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import check_unused, new_folder
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.model_files import STUDENT_SETTINGS, TRAINING_RECORD
from xllexeme.encoder.network_files import load_network
from xllexeme.training.distilling.fitting import fit
from xllexeme.training.distilling.lessons import read_lessons, teach
from xllexeme.training.distilling.recipe import Text, Training
from xllexeme.training.distilling.spread import match_spread
from xllexeme.training.distilling.student import LAYER_NORM_EPS, Student
from xllexeme.training.distilling.texts import draw_sentences
from xllexeme.training.output_folder import write_json
from xllexeme.training.saving import name_and_revision


def distil(training: Training, texts: list[Text], data_folder: Path, work: Path, out: Path) -> dict[str, Any]:
    """Train a student, save it in `out` and return its record.

    `work` keeps the teacher's vectors, which recipes that differ only in the student share, and the state
    from which a run resumes.
    """
    check_unused(out)
    teacher = Checkpoint.find(training.teacher)
    network = load_network(teacher)
    if network is None:
        raise UserError(f"{training.teacher} is no BERT or RoBERTa, and a teacher must be one")
    sentences = draw_sentences(texts, data_folder, training.seed)[: training.sentences]
    shaping = (training.dimension, training.common_share, training.teacher_precision, training.seed)
    taught = work / _digest([teacher.fingerprint(), sentences, *shaping])
    taught.mkdir(parents=True, exist_ok=True)
    teach(sentences, training, taught)
    lessons = read_lessons(taught)

    torch.manual_seed(training.seed)
    student = Student(torch.tensor(network.words, dtype=torch.float32), training)
    losses = fit(student, lessons, training, taught / f"state-{_digest(asdict(training))}.pt")
    factor = match_spread(student, lessons)

    tenth = max(len(losses) // 10, 1)
    record = {
        "recipe": {**asdict(training), "text": [asdict(text) for text in texts]},
        "base_weights": teacher.root.weights_digest(),
        "teacher_weights": teacher.weights_digest(),
        "sentences": len(lessons),
        "tokens": sum(len(lesson.ids) for lesson in lessons),
        "words": sum(len(lesson.stems) for lesson in lessons),
        "layer_parameters": sum(weight.numel() for weight in student.layers.parameters()),
        "first_loss": fmean(losses[:tenth]),
        "last_loss": fmean(losses[-tenth:]),
        "first_component_factor": factor,
    }
    base_name, revision = name_and_revision(teacher.root)
    settings = {
        "base_model_name_or_path": base_name,
        "revision": revision,
        "num_attention_heads": training.heads,
        "layer_norm_eps": LAYER_NORM_EPS,
    }
    input_settings = {"max_seq_length": teacher.max_tokens, "do_lower_case": False}
    with new_folder(out) as folder:
        (folder / "student.safetensors").write_bytes(save(student.published_weights()))
        write_json(folder / STUDENT_SETTINGS, settings)
        write_json(folder / "sentence_bert_config.json", input_settings)
        write_json(folder / TRAINING_RECORD, record)
    return record


def _digest(content: Any) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(content).encode())
