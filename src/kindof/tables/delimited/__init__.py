"""CSV and TSV: tables as text, with a separator between the cells."""
