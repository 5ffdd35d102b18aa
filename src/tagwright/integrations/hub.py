"""Sharing a model on the Hugging Face Hub."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tagwright.io.hub import HUB_PREFIX, reaching_hub
from tagwright.io.model_folder import FILES
from tagwright.tasks.model import Model
from tagwright.tasks.registry import task_of

_FACTS = ("labels", "parameters", "training", "backbone", "vectors", "architecture")


def push(model: Model, repository: str, *, private: bool = True) -> str:
    """Upload the model's own files, and a card if there is none yet. Returns the commit's address."""
    repository = repository.removeprefix(HUB_PREFIX)
    with TemporaryDirectory() as temporary, reaching_hub(repository, "cannot be written to"):
        from huggingface_hub import HfApi

        folder = Path(temporary) / "model"
        model.save(folder)
        api = HfApi()
        repository = api.create_repo(repository, private=private, exist_ok=True).repo_id
        if not api.file_exists(repository, "README.md"):  # Its owner may have written in it.
            (folder / "README.md").write_text(card(model, repository), encoding="utf-8")
        return str(api.upload_folder(repo_id=repository, folder_path=folder, delete_patterns=FILES))


def card(model: Model, repository: str) -> str:
    info = model.info
    facts = {key: info[key] for key in _FACTS if key in info}
    lines = [f"  {json.dumps(name)}: {json.dumps(fact, ensure_ascii=False)}" for name, fact in facts.items()]
    described = "{\n" + ",\n".join(lines) + "\n}"
    # Labels are users' text, so the fence must be longer than any run of backticks in them.
    longest_run = max(map(len, re.findall("`+", described)), default=0)
    fence = "`" * max(3, longest_run + 1)
    example = '"Some text."' if model.texts_per_input == 1 else '"A first text.", "A second text."'
    return f"""---
library_name: tagwright
pipeline_tag: {task_of(model).hub_pipeline}
tags: [tagwright, onnx]
---

# {repository}

A Tagwright model, trained on {model.task.data}. It runs on a CPU, without PyTorch.

```python
import tagwright

model = tagwright.load("{HUB_PREFIX}{repository}")
model.predict({example})
```

{fence}json
{described}
{fence}

`dev_score` is from the data that chose the best epoch, so it flatters the model a little.
The model holds a copy of its vectors or its backbone, whose licence applies.
Tagwright's built-in vectors are under CC BY-SA 4.0.
"""
