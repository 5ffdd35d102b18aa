"""Reading and writing examples and word vectors."""
