site_name: bertsort_sql
site_dir: dist/manual
strict: true
use_directory_urls: false  # so that the built pages also open from a folder
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # the site fetches nothing
  features: [navigation.tabs, navigation.indexes, navigation.footer, content.code.copy]

markdown_extensions:
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets: {base_path: !relative $config_dir, check_paths: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [scripts/fence_doctests.py]
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            separate_signature: true
            merge_init_into_class: true
            inherited_members: true
            filters: ["!^_"]

nav:
  - Home: index.md
  - Start: [start/file.md, start/python.md, start/dbt.md]
  - Ideas: [ideas/ranks.md, ideas/confidence.md, ideas/weights.md, ideas/leaks.md]
  - How to:
      - how-to/index.md
      - how-to/encode-a-table.md
      - how-to/go-to-production.md
      - how-to/correct-orders.md
      - how-to/keep-codes.md
      - how-to/encode-a-survey.md
      - how-to/sort-a-chart.md
      - how-to/choose-a-model.md
      - how-to/encode-ids.md
      - how-to/respect-time.md
      - how-to/learn-from-new-rows.md
      - how-to/encode-in-sql.md
      - how-to/generate-models.md
      - how-to/test-features.md
      - how-to/serve-a-fit.md
      - how-to/use-another-warehouse.md
      - how-to/use-spark.md
  - Reference:
      - reference/index.md
      - reference/commands.md
      - reference/macros.md
      - reference/sql-functions.md
      - reference/python.md
      - reference/table-encoder.md
      - reference/evaluate.md
      - reference/python-signatures.md
      - reference/settings.md
      - reference/ordering.md
      - reference/second-opinion.md
      - reference/lookup-tables.md
      - reference/review-page.md
      - reference/weights.md
      - reference/encoders.md
      - reference/matching.md
      - reference/init.md
      - reference/saved-fits.md
      - reference/export.md
      - reference/diff.md
      - reference/check.md
      - reference/files.md
      - reference/warehouses.md
      - reference/formats.md
      - reference/glossary.md
  - Results:
      - results/index.md
      - results/orders.md
      - results/whole-tables.md
      - results/second-opinion.md
      - results/id-features.md
      - results/table-encoder.md
      - results/speed.md
      - results/bert-sort-paper.md
      - results/dictionary-paper.md
  - Contributing: [contributing.md, architecture.md]
  - Changelog: changelog.md
