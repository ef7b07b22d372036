"""The experiments of the BERT-Sort paper, run on this package."""
