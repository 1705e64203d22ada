"""Every copy of a notebook's model answer that differs in one operator, constant, index or statement."""

import ast
import copy

import numpy as np

from rlcourse import Step, reference

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
TWINS = [("state", "next_state"), ("action", "next_action"), ("max", "min"), ("argmax", "argmin"), ("sum", "mean")]
SWAPS = dict(TWINS + [pair[::-1] for pair in TWINS]) | {"alpha": "gamma", "lam": "gamma", "terminated": "truncated"}


def defined(source, name):
    namespace = {"np": np, "Step": Step, "reference": reference, "__name__": "__main__"}
    exec(source, namespace)
    return namespace[name]


def changed(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def alternatives(node):
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            if isinstance(node, ast.AugAssign):
                yield ast.Assign([node.target], node.value)
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(id=name, ctx=ast.Load()) if name in SWAPS:
            yield changed(node, id=SWAPS[name])
        case ast.Attribute(attr=name) if name in SWAPS:
            yield changed(node, attr=SWAPS[name])
        case ast.Subscript(slice=ast.Name() as index):
            yield changed(node, slice=ast.BinOp(index, ast.Sub(), ast.Constant(1)))
        case ast.If() | ast.IfExp():
            yield from (changed(node, test=ast.Constant(value)) for value in (True, False))


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    """(the first line that differs, the mutant's source)"""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    for i, node in enumerate(ast.walk(tree)):
        for alternative in alternatives(node):
            clone = copy.deepcopy(tree)
            mutant = ast.unparse(ast.fix_missing_locations(Replace(list(ast.walk(clone))[i], alternative).visit(clone)))
            differing = [new for old, new in zip(lines, mutant.splitlines(), strict=False) if old != new]
            if differing:
                yield differing[0].strip(), mutant
