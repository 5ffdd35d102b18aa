from tagwright.tasks.labels.model import Classifier


def test_results_render_in_notebooks(any_model):
    text = "<img> cooks sold the mugs in Lima"
    given = (text, text) if any_model.task == "pair" else text
    for result in [
        any_model.predict(given),
        *([any_model.explain(given)] if isinstance(any_model, Classifier) else []),
    ]:
        assert "<mark" in result._repr_html_()
        assert "<img>" not in result._repr_html_()
