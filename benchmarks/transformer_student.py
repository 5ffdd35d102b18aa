"""`accurate` on CoNLL-2003, alone and as the student of the model that transformer.py trains. Run that first.

python benchmarks/transformer_student.py DATA
"""

from functools import partial
from pathlib import Path
from typing import Any

from common import MODELS, all_remembered, corpus_file, run_options, write_table
from timed import paragraphs
from transformer import CORPORA

CORPUS = "CoNLL-2003"
WIKIPEDIA_WORDS = 200_000
STUDENT_EPOCHS = 12


def measure(data: Path, is_student: bool, threads: int, device: str) -> dict[str, Any]:
    import tagwright

    train, dev, test = (corpus_file(data / CORPORA[CORPUS].format(part)) for part in ("train", "dev", "test"))
    options: dict[str, Any] = {"dev": dev, "preset": "accurate", "threads": threads, "device": device}
    if is_student:
        wikipedia = MODELS / "student-text.txt"
        lines, _ = paragraphs(str(data / "text/enwiki.txt.gz"), WIKIPEDIA_WORDS)
        wikipedia.write_text("\n".join(lines), encoding="utf-8")
        texts, teacher = [*sorted(data.glob("text/wikinews_*.csv")), wikipedia], str(MODELS / f"transformer-{CORPUS}")
        model = tagwright.distill(texts, [teacher], MODELS / "student", gold=train, epochs=STUDENT_EPOCHS, **options)[0]
    else:
        model = tagwright.train(train, **options)
    return {"dev": model.info["training"]["dev_score"], "test": model.evaluate(test).headline[1]}


def main() -> None:
    parser = run_options(__doc__)
    parser.add_argument("--threads", type=int, default=1, help="for each run")
    options = parser.parse_args()
    runs = {
        f"accurate-{name}": partial(measure, options.data, name == "student", options.threads, options.device)
        for name in ("alone", "student")
    }
    results = zip(["Alone", "As the transformer's student"], all_remembered(runs, options).values(), strict=True)
    rows = [[title, *(f"{100 * result[key]:.2f}" for key in ("dev", "test"))] for title, result in results]
    write_table("transformer-student", ["`accurate`", "Dev", "Test"], rows)


if __name__ == "__main__":
    main()
