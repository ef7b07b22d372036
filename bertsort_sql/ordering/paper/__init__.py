"""BERT-Sort as published. Its answers never change."""
