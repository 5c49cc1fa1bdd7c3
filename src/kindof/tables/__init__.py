"""Users' tables: CSV, TSV, xlsx and Parquet files, and DataFrames.

`reader` opens any of them as a `table.Table`, and `writer` writes one out with the columns of an `addition.Addition`.
Each format has its own modules for the two jobs: `delimited`, `parquet` and the package `xlsx`.
"""
