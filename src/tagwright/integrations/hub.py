"""Sharing a model on the Hugging Face Hub."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tagwright.core.task_name import TaskName
from tagwright.io.hub import HUB_PREFIX, reaching_hub
from tagwright.io.model_folder import FILES
from tagwright.tasks.model import Model


def push(model: Model[Any], repository: str, *, private: bool = True) -> str:
    """Upload the model's own files, and a card if there is none yet. Returns the commit's address."""
    repository = repository.removeprefix(HUB_PREFIX)
    with TemporaryDirectory() as temporary, reaching_hub(repository, "cannot be written to"):
        from huggingface_hub import HfApi

        model.save(folder := Path(temporary) / "model")
        api = HfApi()
        repository = api.create_repo(repository, private=private, exist_ok=True).repo_id
        if not api.file_exists(repository, "README.md"):  # Its owner may have written in it.
            (folder / "README.md").write_text(card(model, repository), encoding="utf-8")
        return str(api.upload_folder(repo_id=repository, folder_path=folder, delete_patterns=FILES))


def card(model: Model[Any], repository: str) -> str:
    info = model.info
    facts = {key: info[key] for key in ("labels", "parameters", "training", "vectors", "architecture")}
    described = (
        "{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in facts.items()) + "\n}"
    )
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", described)), default=0))  # Labels are users' text.
    example = '"A first text.", "A second text."' if model.task is TaskName.PAIR else '"Some text."'
    return f"""---
library_name: tagwright
pipeline_tag: {"text" if model.task.labels_texts else "token"}-classification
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
The model holds a copy of its vectors, whose licence applies. Tagwright's built-in ones are under CC BY-SA 4.0.
"""
