"""Compile an experiment's loop around a plain reference function. The only code that knows about numba."""

import dis
import functools
import hashlib
import inspect
from pathlib import Path
from typing import Any, get_origin

import numba
from llvmlite import ir
from numba.extending import lower_builtin, overload_method, register_jitable, type_callable

from rlcourse.call_graph import Function, codes, uses
from rlcourse.experiments import simulator
from rlcourse.validation import Floats


@functools.cache
def compiled(loop: Function, algorithm: Function) -> Function:
    """`loop` with `algorithm` as its first argument, compiled, and cached on disk."""
    functions = {used for root in (loop, algorithm, simulator.reset, simulator.step) for used in uses(root)}
    for function in functions - {simulator.prefetch}:
        _register(function)

    def experiment(arguments: tuple[Any, ...]) -> Any:
        return loop(algorithm, *arguments)

    # numba files its cache by this name, and would not notice an edit to a helper in another file.
    files = sorted(set(map(inspect.getfile, functions)))
    version = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:12]
    experiment.__qualname__ = f"{loop.__name__}_{algorithm.__name__}_{version}"
    dispatcher = numba.njit(cache=True)(experiment)

    def run(*arguments: Any) -> Any:
        """Validation fixes the arguments' types, and working them out again would take longer than a short run."""
        if not dispatcher.signatures:
            dispatcher.compile((numba.typeof(arguments),))
        return dispatcher.get_overload(dispatcher.signatures[0])(arguments)

    return run


def _owns_memory(function: Function) -> bool:
    """Whether it makes, grows or returns an array or a list, or takes a dict, and so needs reference counting."""
    if any(get_origin(annotation) is dict for annotation in function.__annotations__.values()):
        return True
    return function.__annotations__.get("return") == Floats or any(
        {"np", "append"} & set(code.co_names) or any(step.opname == "BUILD_LIST" for step in dis.get_instructions(code))
        for code in codes(function.__code__)
    )


def _options(function: Function) -> dict[str, Any]:
    """Reference counting would dominate the time of a small helper."""
    return {"_nrt": any(map(_owns_memory, uses(function))), "forceinline": True, "error_model": "numpy"}


@functools.cache
def _register(function: Function) -> None:
    register_jitable(**_options(function))(function)


def _add_simulator_method(function: Function) -> None:
    settings: Any = {"jit_options": _options(function)}

    @overload_method(numba.types.BaseNamedTuple, function.__name__, **settings)
    @functools.wraps(function)
    def implementation(env: Any, *_: Any) -> Function | None:
        return function if env.instance_class is simulator.Simulator else None


_add_simulator_method(simulator.reset)
_add_simulator_method(simulator.step)


@type_callable(simulator.prefetch)
def _type_prefetch(context: Any) -> Function:
    return lambda records, index: numba.void


@lower_builtin(simulator.prefetch, numba.types.Array, numba.types.Integer)
def _emit_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    records = context.make_array(signature.args[0])(context, builder, arguments[0])
    address = builder.bitcast(builder.gep(records.data, [arguments[1]]), ir.IntType(8).as_pointer())
    int32 = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
    to_read, in_every_cache, as_data = map(int32, (0, 3, 1))
    prefetch = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    builder.call(prefetch, [address, to_read, in_every_cache, as_data])
    return context.get_dummy_value()
