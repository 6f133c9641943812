"""Filters and new columns that are written as strings, in which `@name` is a variable."""

import re

import libcst as cst

from leaklint.domain.data import Data
from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import picking, tables
from leaklint.interp.values import Const, Scope, Table, Value
from leaklint.libraries.disk import readers
from leaklint.libraries.tables import sql
from leaklint.syntax.parse import parse_cell

_LONGEST = 500  # characters
_SQL_WORDS = re.compile(r"\b(?:AND|OR|NOT|IN)\b|(?<![<>=!])=(?!=)")


def queries(call: Call) -> Value:
    data, text = call.input, call.literal(1, "expr")
    if sql.is_query(text):
        return readers.runs_query(call)
    if not isinstance(text, str) or len(text) > _LONGEST:
        return Table(tables.subset(data))
    if call.name != "query":  # Spark's spelling
        text = _SQL_WORDS.sub(lambda word: "==" if word[0] == "=" else word[0].lower(), text)
    match parse_cell(text.replace("@", "").strip()).body:
        case [cst.SimpleStatementLine(body=[cst.Expr(value=expression)])]:
            return Table(picking.pick_rows(call.flow, data, _value(call, data, text, expression)))
    return Table(tables.subset(data, text))


def evaluates(call: Call) -> Value:
    """`eval`, which a network has too, for another purpose."""
    data, text = call.input, call.literal(1, "expr")
    if not isinstance(text, str) or len(text) > _LONGEST:
        return call.passed_through()
    for line in filter(None, map(str.strip, text.splitlines())):
        match parse_cell(line.replace("@", "")).body:
            case [cst.SimpleStatementLine(body=[cst.Expr(value=expression)])]:
                return Table(_value(call, data, line, expression))
            case [
                cst.SimpleStatementLine(
                    body=[cst.Assign([cst.AssignTarget(cst.Name(name))], value)]
                )
            ]:
                column = _value(call, data, line, value)
                data = tables.store_columns(call.flow, data, Const(name), column, weak=False)
            case _:
                data = data.vague()
    return Table(data)


def _value(call: Call, data: Data, text: str, expression: cst.BaseExpression) -> Data:
    scope = Scope(call.flow.frame.scope)
    for name in re.findall(r"(?<![@.\w])[^\W\d]\w*", text):
        scope.state[name] = Table(data.column(name))
    with call.flow.running_text(call.site, scope):
        return convert.as_rows(call.flow.evaluate(expression))
