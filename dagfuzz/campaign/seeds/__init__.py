"""The search that starts from real IR: the files of `--seeds`, and the cases of the corpus."""
