"""Count an export, and the tables that Spark built of it, with DuckDB."""

import sys

import duckdb

exports, tables = sys.argv[1:]
TOTALS = """
    SELECT count(*), sum(output_tokens) FROM (
        SELECT * FROM read_parquet(?, hive_partitioning = true) WHERE date = time::DATE
        QUALIFY row_number() OVER (PARTITION BY row_key ORDER BY row_rank DESC) = 1
    )
"""
duckdb.execute("SET autoinstall_known_extensions = false")
print(*duckdb.execute(TOTALS, [f"{exports}/turns/*/*.parquet"]).fetchall()[0])
for pattern in (f"{tables}/sessions/*.parquet", f"{tables}/tool_calls/*.parquet"):
    print(len(duckdb.execute("FROM read_parquet(?)", [pattern]).fetchall()))
