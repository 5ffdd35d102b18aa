"""fastText, trained and timed. Runs in the peers' environment.

It reads {"train": [[text, labels], ...], "test": [text, ...], "timed": [text, ...], "settings": {...}}, and prints the
likeliest label of each test text, and the timed texts' number a second.
"""

import json
import sys
import tempfile
import timeit

import fasttext

job = json.load(sys.stdin)
with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
    for text, labels in job["train"]:
        print(*(f"__label__{label}" for label in labels), text, file=file)
    file.flush()
    model = fasttext.train_supervised(file.name, thread=1, verbose=0, seed=1, **job["settings"])
labels = [best.removeprefix("__label__") for (best,) in model.predict(job["test"])[0]]
seconds = min(timeit.repeat(lambda: model.predict(job["timed"]), "import gc; gc.enable()", number=1, repeat=3))
print(json.dumps({"labels": labels, "speed": len(job["timed"]) / seconds}))
