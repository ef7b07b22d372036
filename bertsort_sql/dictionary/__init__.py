"""The dictionary embedding: one learned weight for each ID.

After Arat (2022), "Learning From High-Cardinality Categorical Features in Deep Neural Networks".
Nothing here knows where rows come from or where weights are stored. Start reading at `run.py`.
"""
