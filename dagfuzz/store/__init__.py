"""What is kept on disk: the cases of a corpus, and the state of the search."""
