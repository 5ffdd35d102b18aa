import random

import pytest

import tagwright


@pytest.mark.slow
def test_a_gazetteer_finds_names_that_training_never_saw(write, tmp_path):
    choose = random.Random(0)
    names = [" ".join("".join(choose.choices("abcdefgh", k=5)) for _ in range(2)) for _ in range(200)]
    examples = [
        (["see", *name.split(), "now"], ["O", *(["O", "O"] if at % 2 else ["B-X", "I-X"]), "O"])
        for at, name in enumerate(names)
    ]
    path = write("\n".join(name.upper() for name in names[::2]))
    tagwright.train(examples[:90], vectors="none", gazetteers=path, epochs=25).save(tmp_path / "m")
    path.unlink()
    assert tagwright.load(tmp_path / "m").evaluate(examples[90:]).f1 > 0.95
