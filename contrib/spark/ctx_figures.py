"""The figures of `ctx audit`, as Spark aggregates.

ctx has already judged every row, so this only adds. Spark reduces the rows to a
few for each day, tool and model, and the driver finishes the sums.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

Tables = dict[str, DataFrame]
Document = dict[str, Any]

MAX_ROWS = 20
LOOP_LENGTH = 3
SLOW_CALL_MS = 30_000
TOKENS = ("input", "output", "cache_read", "cache_write")
CATEGORIES = (
    "exit_code",
    "hook_block",
    "path_not_found",
    "permission_denied",
    "user_rejected",
    "edit_mismatch",
    "shell_quoting",
    "subagent_limit",
    "timeout",
    "other",
)
CALL_SUMS = {
    "calls": "count(*)",
    "errors": "count(error_category)",
    "timed": "count(duration_ms)",
    "total_ms": "coalesce(sum(duration_ms), 0)",
    "max_ms": "coalesce(max(duration_ms), 0)",
    "slow": f"count_if(duration_ms >= {SLOW_CALL_MS} AND action <> 'delegate')",
    "headless": "count_if(headless)",
    "refused": "count_if(headless AND error_category"
    " IN ('permission_denied', 'user_rejected'))",
    "loops": f"count_if(attempt = {LOOP_LENGTH})",
    "repeats": f"count_if(attempt > {LOOP_LENGTH})",
    "edits": "count_if(action = 'edit')",
    "reported_done": "count_if(reported_done)",
    "outside": "count_if(outside)",
}
TURN_SUMS = {
    # In billionths of a dollar, a sum does not depend on its order.
    "nano_usd": "coalesce(sum(cast(round(cost_usd * 1e9) AS bigint)), 0)",
    "priced": "count(cost_basis)",
    "understated": "count_if(cost_at_least)",
    "turns": "count(*)",
    **{kind: f"sum({kind}_tokens)" for kind in (*TOKENS, "total")},
}
SESSION_SUMS = {
    "sessions": "count(*)",
    "tool_calls": "sum(tool_calls)",
    "errors": "sum(errors)",
    "tokens": "sum(total_tokens)",
    "spenders": "count_if(total_tokens > 0)",
    "unmetered": "count_if(turns = 0)",
    "authors": "count(lines)",
    "lines": "coalesce(sum(lines), 0)",
    "authors_tokens": "sum(if(lines IS NULL, 0, total_tokens))",
}


def reduce(rows: DataFrame, keys: list[str], sums: dict[str, str]) -> list[Row]:
    """Collect the sums for each value of the keys. All are SQL expressions."""
    aggregates = [F.expr(sql).alias(name) for name, sql in sums.items()]
    return rows.groupBy(*map(F.expr, keys)).agg(*aggregates).collect()


def total(rows: Iterable[Row], name: str) -> int:
    """Add up one column."""
    return sum(row[name] for row in rows)


def grouped(rows: Iterable[Row], *keys: str) -> dict[tuple[str, ...], list[Row]]:
    """Group rows by some columns, leaving out those where one is null."""
    groups = defaultdict(list)
    for row in rows:
        values = tuple(row[key] for key in keys)
        if None not in values:
            groups[values].append(row)
    return groups


def ranked(items: Iterable[Document], *order: str) -> list[Document]:
    """Return the first items by some fields: numbers falling, text rising."""

    def place(item: Document) -> list[Any]:
        values = (item[field] for field in order)
        return [value if isinstance(value, str) else -value for value in values]

    return sorted(items, key=place)[:MAX_ROWS]


def ratio(part: int, whole: int) -> float:
    """Divide, giving 0 for an empty whole."""
    return part / whole if whole else 0


def errors(calls: list[Row]) -> Document:
    """Count failed calls."""
    by_category = dict.fromkeys(CATEGORIES, 0)
    by_tool = []
    for (tool, category), rows in grouped(calls, "tool", "error_category").items():
        count = total(rows, "errors")
        by_category[category] = by_category.get(category, 0) + count
        by_tool.append({"tool": tool, "category": category, "count": count})
    return {
        "total": total(calls, "errors"),
        "by_category": by_category,
        "by_tool": ranked(by_tool, "count", "tool", "category"),
    }


def tokens(turns: list[Row]) -> Document:
    """Add up each kind of token."""
    return {kind: total(turns, kind) for kind in TOKENS}


def models(turns: list[Row]) -> list[Document]:
    """List the models that used the most tokens."""
    groups = sorted(
        grouped(turns, "model").items(),
        key=lambda group: (-total(group[1], "total"), group[0]),
    )
    return [
        {"model": model, "turns": total(rows, "turns"), "tokens": tokens(rows)}
        for (model,), rows in groups[:MAX_ROWS]
    ]


def mismatches(turns: list[Row]) -> list[Document]:
    """List the models that answered in another's place."""
    items = (
        {"requested": requested, "used": used, "turns": total(rows, "turns")}
        for (requested, used), rows in grouped(turns, "requested", "model").items()
    )
    return ranked(items, "turns", "requested", "used")


def tools(calls: list[Row]) -> list[Document]:
    """List the tools that took the most time."""
    summed = ("calls", "errors", "timed", "total_ms")
    items = (
        {"tool": tool, "max_ms": max(row["max_ms"] for row in rows)}
        | {name: total(rows, name) for name in summed}
        for (tool,), rows in grouped(calls, "tool").items()
    )
    return ranked(items, "total_ms", "calls", "tool")


def days(calls: list[Row], turns: list[Row]) -> list[Document]:
    """List each day's totals."""
    called, spent = grouped(calls, "day"), grouped(turns, "day")
    return [
        {
            "date": day[0],
            "tool_calls": total(called[day], "calls"),
            "errors": total(called[day], "errors"),
            "tokens": total(spent[day], "total"),
        }
        for day in sorted(called.keys() | spent.keys())
    ]


def concentration(sessions: DataFrame, agents: list[Row]) -> Document:
    """Say what the top 1% of the sessions that have tokens used."""
    count = (total(agents, "spenders") + 99) // 100
    columns = ("agent", "session_id AS session", "project", "total_tokens AS count")
    by_tokens = sessions.selectExpr(*columns).orderBy(
        F.desc("count"), "agent", "session"
    )
    top = by_tokens.take(count)
    return {
        "sessions": count,
        "tokens": total(top, "count"),
        "fraction": ratio(total(top, "count"), total(agents, "tokens")),
        "top": [row.asDict() for row in top[:MAX_ROWS]],
    }


def committed(agents: list[Row]) -> Document:
    """Set committed lines against the tokens of the sessions that wrote them."""
    lines, spent = total(agents, "lines"), total(agents, "authors_tokens")
    return {
        "sessions": total(agents, "authors"),
        "lines": lines,
        "tokens": spent,
        "tokens_per_line": ratio(spent, lines),
    }


def amount(turns: list[Row], unmetered: int = 0) -> Document:
    """Add up prices. A sum that leaves something out is a lower bound."""
    priced = total(turns, "priced")
    if not priced:
        return {"at_least": False}
    short = priced < total(turns, "turns") or total(turns, "understated") or unmetered
    return {"usd": total(turns, "nano_usd") / 1e9, "at_least": bool(short)}


def dearest_first(amounts: dict[str, Document]) -> list[Document]:
    """List amounts with their names."""
    names = sorted(amounts, key=lambda name: (-amounts[name].get("usd", 0), name))
    return [{"name": name} | amounts[name] for name in names]


def cost(turns: list[Row], agents: list[Row]) -> Document:
    """Add up what each machine found its turns to cost."""
    of_agent, of_model = grouped(turns, "agent"), grouped(turns, "model")
    by_agent = {
        row["agent"]: amount(of_agent[(row["agent"],)], row["unmetered"])
        for row in agents
    }
    by_model = dearest_first({name: amount(rows) for (name,), rows in of_model.items()})
    unpriced = {row["model"] for row in turns if row["priced"] < row["turns"]}
    return amount(turns, total(agents, "unmetered")) | {
        "by_agent": dearest_first(by_agent),
        "by_model": by_model,
        "unpriced_models": [m["name"] for m in by_model if m["name"] in unpriced],
        "sessions_without_tokens": total(agents, "unmetered"),
        "understated": total(turns, "understated") > 0,
    }


def sessions_with_lines(tables: Tables) -> DataFrame:
    """Give each session its committed lines, or null."""
    name = ["agent", "session_id"]
    written = tables["commit_files"].where("agent_lines > repeated_lines")
    new_lines = F.expr("sum(agent_lines - repeated_lines)")
    lines = written.groupBy(name).agg(new_lines.alias("lines"))
    return tables["sessions"].join(lines, name, "left")


def figures(tables: Tables) -> Document:
    """Return what `ctx audit --all --json` prints, less findings and skipped."""
    day = "date_format(time, 'yyyy-MM-dd') AS day"
    requested = "if(model_mismatch, requested_model, NULL) AS requested"
    calls = reduce(tables["tool_calls"], [day, "tool", "error_category"], CALL_SUMS)
    turns = reduce(tables["turns"], [day, "agent", "model", requested], TURN_SUMS)
    agents = sorted(reduce(sessions_with_lines(tables), ["agent"], SESSION_SUMS))
    of_agent = ("agent", "sessions", "tool_calls", "errors", "tokens")
    loops = total(calls, "loops")
    return {
        "version": 1,
        "sessions": total(agents, "sessions"),
        "turns": total(turns, "turns"),
        "tool_calls": total(calls, "calls"),
        "errors": errors(calls),
        "tokens": tokens(turns),
        "agents": [{name: row[name] for name in of_agent} for row in agents],
        "models": models(turns),
        "tools": tools(calls),
        "headless": {
            "tool_calls": total(calls, "headless"),
            "permission_failures": total(calls, "refused"),
        },
        "retries": {
            "loops": loops,
            "calls": LOOP_LENGTH * loops + total(calls, "repeats"),
        },
        "edits": {
            "total": total(calls, "edits"),
            "reported_done_but_failed": total(calls, "reported_done"),
            "outside": total(calls, "outside"),
        },
        "slow_calls": total(calls, "slow"),
        "model_mismatches": mismatches(turns),
        "concentration": concentration(tables["sessions"], agents),
        "committed": committed(agents),
        "days": days(calls, turns),
        "cost": cost(turns, agents),
    }
