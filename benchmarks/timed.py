"""One system, timed in a process of its own: timed.py SYSTEM MODEL THREADS [TEXT WORDS]

Without a text it only tags one sentence, so that its caller can time the start. Peers run it in their environment.
"""

import json
import sys
import time

SENTENCE = (
    "Barack Obama will travel to Hangzhou today for the G20 meeting with leaders from Germany, France and the UN."
)


def load_tagwright(model, threads):
    import tagwright

    tagger = tagwright.load(model, threads=threads)
    return tagger.predict, tagger.predict_many


def load_spacy(model, _):
    import spacy

    nlp = spacy.load(model)
    # 32 was the fastest batch size; spaCy's default of 1000 is a seventh slower.
    return lambda text: nlp(text).ents, lambda texts: (doc.ents for doc in nlp.pipe(texts, batch_size=32))


def load_crfsuite(model, _):
    import re

    import crfsuite_peer

    tagger, split = crfsuite_peer.load(model), re.compile(r"\w+(?:[-.']\w+)*|\S").findall

    def predict(text):
        return tagger.tag(crfsuite_peer.features(split(text)))

    return predict, lambda texts: map(predict, texts)


def load_bert(model, _):
    from tagwright.tasks.spans.hub_teacher import HubTagger

    predict_many = HubTagger(model).predict_many
    return lambda text: next(predict_many([text])), predict_many


def paragraphs(path, wanted):
    """Lines of text up to that many words, less markup lines, and the number of words."""
    import gzip

    texts, words = [], 0
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        for line in file:
            if line.strip() and not line.startswith("<"):
                texts.append(line.strip())
                words += len(line.split())
                if words >= wanted:
                    break
    return texts, words


def peak_megabytes():
    with open("/proc/self/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def measure(predict, predict_many, path, wanted):
    from statistics import median
    from timeit import repeat

    texts, words = paragraphs(path, wanted)
    start = time.perf_counter()
    for _ in predict_many(texts):
        pass
    seconds = time.perf_counter() - start
    latency = median(repeat(lambda: predict(SENTENCE), number=1, repeat=min(500, wanted // 100)))
    return {"speed": words / seconds, "latency": latency, "memory": peak_megabytes()}


if __name__ == "__main__":
    system, model, threads, *text = sys.argv[1:]
    loaders = {"tagwright": load_tagwright, "spacy": load_spacy, "crfsuite": load_crfsuite, "bert": load_bert}
    predict, predict_many = loaders[system](model, int(threads))
    predict(SENTENCE)
    print(json.dumps(measure(predict, predict_many, text[0], int(text[1])) if text else None))
