"""Audit the agent sessions of many machines with Spark.

Reads a folder that `ctx export parquet` filled, counts each row once, can save
the tables, and prints the figures of `ctx audit --all --json`.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from ctx_figures import TOKENS, Tables, figures
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

# Which copy of a row counts. ctx settles copies on one machine by the first two.
# The third chooses the later of two machines' views of the same session.
BEST_EVENT = [("row_rank", False), ("session_id", True), ("session_size", False)]
BEST_COMMIT = [("row_rank", False), ("commit_id", True)]
EXPORTED = {
    "turns": BEST_EVENT,
    "tool_calls": BEST_EVENT,
    "commits": BEST_COMMIT,
    "commit_files": BEST_COMMIT,
}
# Files of an earlier ctx lack these.
COST_COLUMNS = {
    "cost_usd": "double",
    "cost_at_least": "boolean",
    "cost_basis": "string",
}


def distinct(rows: DataFrame, order: list[tuple[str, bool]]) -> DataFrame:
    """Keep the best row of each key. `order` pairs a column with "ascending"."""
    best_first = Window.partitionBy("row_key").orderBy(
        *(F.asc(name) if ascending else F.desc(name) for name, ascending in order),
        "project",
    )
    return (
        rows.withColumn("copy", F.row_number().over(best_first))
        .where("copy = 1")
        .drop("copy", "row_key", "row_rank", "session_size")
    )


def build_sessions(tables: Tables) -> DataFrame:
    """Add sessions up again: each machine's totals include what others have too."""
    tokens = [f"{kind}_tokens" for kind in (*TOKENS, "total")]
    shared = ["agent", "session_id", "project", "time"]
    turns = tables["turns"].select(*shared, "turn_id", *tokens)
    calls = tables["tool_calls"].select(
        *shared, "call_id", "error_category", "headless"
    )
    return (
        turns.unionByName(calls, allowMissingColumns=True)
        .groupBy("agent", "session_id")
        .agg(
            F.min("project").alias("project"),
            F.coalesce(F.max("headless"), F.lit(False)).alias("headless"),
            F.min("time").alias("started"),
            F.max("time").alias("ended"),
            F.count("turn_id").alias("turns"),
            F.count("call_id").alias("tool_calls"),
            F.count("error_category").alias("errors"),
            *(F.coalesce(F.sum(name), F.lit(0)).alias(name) for name in tokens),
        )
        .withColumn("duration_ms", F.unix_millis("ended") - F.unix_millis("started"))
    )


def narrow(rows: DataFrame, options: argparse.Namespace) -> DataFrame:
    """Apply the filters. With a date, rows that have no time are left out."""
    if options.since:
        rows = rows.where(F.to_date("time") >= F.lit(options.since))
    if options.until:
        rows = rows.where(F.to_date("time") <= F.lit(options.until))
    if options.agent and "agent" in rows.columns:
        rows = rows.where(F.col("agent").isin(options.agent))
    return rows


def load(spark: SparkSession, options: argparse.Namespace) -> Tables:
    """Return the five tables, with each row once."""
    tables = {}
    for name, order in EXPORTED.items():
        folder = f"{options.exports.rstrip('/')}/{name}"
        exported = spark.read.parquet(folder, mergeSchema=True)
        tables[name] = narrow(distinct(exported, order), options)
    for column, kind in COST_COLUMNS.items():
        if column not in tables["turns"].columns:
            tables["turns"] = tables["turns"].withColumn(column, F.lit(None).cast(kind))
    tables["sessions"] = build_sessions(tables)
    return tables


def save(spark: SparkSession, tables: Tables, options: argparse.Namespace) -> Tables:
    """Replace the saved tables, and return them, so that they are built only once."""
    saved = {}
    for name, rows in tables.items():
        writer = rows.write.format(options.format).mode("overwrite")
        if options.schema:
            writer.saveAsTable(f"{options.schema}.{name}")
            saved[name] = spark.table(f"{options.schema}.{name}")
        else:
            path = f"{options.output.rstrip('/')}/{name}"
            writer.save(path)
            saved[name] = spark.read.load(path, options.format, rows.schema)
    return saved


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("exports", help="the folder that ctx export parquet filled")
    add("--since", type=date.fromisoformat, help="the first day, in UTC")
    add("--until", type=date.fromisoformat, help="the last day, in UTC")
    add("--agent", action="append", help="only this agent; may be repeated")
    add("--format", default="parquet", help="of the saved tables, such as delta")
    add("--report", type=Path, help="write the figures to this file")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--output", help="save the tables in this folder")
    target.add_argument("--schema", help="save the tables in this catalog schema")
    return parser.parse_args(arguments)


def overlap(first: str, second: str) -> bool:
    """Report whether one of two folders is, or is inside, the other."""

    def plain(folder: str) -> str:
        path = folder.removeprefix("file://").removeprefix("file:")
        return (path if ":/" in path else str(Path(path).resolve())).rstrip("/") + "/"

    first, second = plain(first), plain(second)
    return first.startswith(second) or second.startswith(first)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the job in the current Spark session, or in a new one."""
    options = parse(arguments)
    if options.output and overlap(options.output, options.exports):
        raise SystemExit("--output would overwrite the exports: choose another folder")
    spark = SparkSession.builder.appName("ctx audit").getOrCreate()
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    tables = load(spark, options)
    if options.output or options.schema:
        tables = save(spark, tables, options)
    report = json.dumps(figures(tables), indent=2)
    if options.report:
        options.report.write_text(report + "\n", encoding="utf-8")
    else:
        print(report)


if __name__ == "__main__":
    main()
