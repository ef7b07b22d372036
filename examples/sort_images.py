"""Labels images with a model of CLIP's kind, then sorts the images by what their labels mean.

python examples/sort_images.py photos/*.jpg --labels adult baby child teenager

This is Figure 12 of the BERT-Sort paper. It needs `pip install pillow sentencepiece`.
"""

import argparse

import duckdb
import pandas as pd
from transformers import pipeline

import bertsort_sql

IN_ORDER = """
select label, image
from labelled
order by list_position((select bert_sort_agg(label) from labelled), label), image
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="+")
    parser.add_argument("--labels", nargs="+", required=True, help="in any order")
    parser.add_argument("--image-model", default="google/siglip-base-patch16-224")
    arguments = parser.parse_args()

    classify = pipeline("zero-shot-image-classification", model=arguments.image_model)
    guesses = classify(arguments.images, candidate_labels=arguments.labels)
    labels = [likeliest["label"] for likeliest, *_ in guesses]

    connection = duckdb.connect()
    bertsort_sql.register(connection)
    connection.register("labelled", pd.DataFrame({"image": arguments.images, "label": labels}))
    for label, image in connection.sql(IN_ORDER).fetchall():
        print(f"{label}\t{image}")


if __name__ == "__main__":
    main()
