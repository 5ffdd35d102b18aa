"""Finding labelled spans, or giving each word a tag."""
