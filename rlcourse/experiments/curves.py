"""Learning curves: compiled for a reference function, and the same experiment in plain Python for any other."""

import collections
import copy
import functools
import inspect
from collections.abc import Mapping
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from rlcourse import reference, validation
from rlcourse.experiments import loops
from rlcourse.experiments.loops import Algorithm, Parameters
from rlcourse.experiments.simulator import STEP, as_dicts, changing, policy_records, sample_episode, simulator
from rlcourse.reference.arguments import convert
from rlcourse.reference.monte_carlo import average_returns
from rlcourse.reference.off_policy import ordinary_average, weighted_average
from rlcourse.results import as_array
from rlcourse.validation import Floats
from rlcourse.worlds import Step, World
from rlcourse.worlds.outcomes import Records

MAX_POINTS = 100_000_000  # runs × episodes: 800 MB
INCREMENTAL: dict[Algorithm, tuple[Any, ...]] = {  # a sample average's incremental form, and any last argument
    reference.first_visit_mc: (average_returns, False),
    reference.every_visit_mc: (average_returns, True),
    reference.ordinary_mc: (ordinary_average,),
    reference.weighted_mc: (weighted_average,),
}


def learning_curves(
    algorithm: Algorithm,
    world: World,
    runs: int = 100,
    n_episodes: int = 100,
    seed: int = 0,
    *,
    policy: ArrayLike | None = None,
    behaviour: ArrayLike | None = None,
    scored: ArrayLike | None = None,
    initial: float = 0.0,
    **parameters: Any,
) -> Floats:
    """[runs, n_episodes]: each episode's return for control, or the RMS error after it for prediction.

    A control algorithm takes `(env, n_episodes, ..., rng)`. A prediction algorithm takes `(episodes, V, ...)`
    or `(episodes, n_states, ...)`; it evaluates `policy` (uniform by default), with V starting at `initial`.
    Its episodes follow `behaviour` (by default `policy`), and depend on that, the world and the seed alone.
    If it has parameters named `policy` and `behaviour`, they get those two tables.
    The error is over the states `scored`, by default the live ones.
    """
    shape = validation.whole("runs", runs, least=1), validation.whole("n_episodes", n_episodes, least=1)
    if shape[0] * shape[1] > MAX_POINTS:
        raise ValueError(f"runs × n_episodes is {shape[0] * shape[1]:,}; the limit is {MAX_POINTS:,}.")
    world_rng, agent_rng = _generators(world, seed)
    signature = list(inspect.signature(algorithm).parameters.values())
    names = [parameter.name for parameter in signature]
    if names[:1] == ["env"]:
        if policy is not None or initial != 0:
            raise ValueError("policy and initial are for prediction: a control algorithm sets its own.")
        if behaviour is not None or scored is not None:
            raise ValueError("behaviour and scored are for prediction: a control algorithm acts for itself.")
        settings = _settings(signature[2:-1], parameters)
        return _control(algorithm, world, shape, tuple(settings.values()), world_rng, agent_rng)[0]
    if names[:2] not in (["episodes", "V"], ["episodes", "n_states"]) or "n_actions" in names:
        raise ValueError(
            "learning_curves needs an algorithm that takes (env, n_episodes, ..., rng), (episodes, V, ...) "
            f"or (episodes, n_states, ...), not ({', '.join(names)})."
        )
    target = world.policy_table(policy)
    choices = target if behaviour is None else world.policy_table(behaviour, "behaviour")
    tables = {"policy": target, "behaviour": choices}
    given = {name: np.ascontiguousarray(table * world.live[:, None]) for name, table in tables.items() if name in names}
    settings = _settings(signature[2:], parameters | given)
    task = loops.Prediction(
        simulator(world, world_rng),
        policy_records(choices),
        np.empty(world.max_steps, STEP),
        initial=np.where(world.live, validation.number("initial", initial), 0.0),
        truth=_truth(world, settings.get("gamma", 1.0), target.tobytes()),
        scored=np.flatnonzero(world.live) if scored is None else _states(world, scored),
    )
    errors = np.zeros(shape)
    with np.errstate(over="ignore", invalid="ignore"):  # divergence is a result
        if names[1] == "V":
            _predict(algorithm, task, tuple(settings.values()), errors)
        elif initial != 0:
            raise ValueError("initial is for algorithms that are given V: a sample average starts at 0.")
        else:
            _average(algorithm, task, tuple(settings.values()), errors)
    if getattr(algorithm, "needs_finished_episodes", False) and task.env.progress["cuts"][0]:
        raise ValueError(f"An episode was cut off at {world.max_steps:,} steps, and Monte Carlo needs finished ones.")
    return errors


def learned_table(algorithm: Algorithm, world: World, n_episodes: int, seed: int = 0, **parameters: Any) -> Floats:
    """The Q of a control algorithm: that of the first run of `learning_curves` with this seed."""
    shape = 1, validation.whole("n_episodes", n_episodes, least=1)
    settings = _settings(list(inspect.signature(algorithm).parameters.values())[2:-1], parameters)
    _, Q = _control(algorithm, world, shape, tuple(settings.values()), *_generators(world, seed))
    return as_array(Q, (world.n_states, world.n_actions))


class Run(NamedTuple):
    result: Any  # what the algorithm returned
    lengths: Any  # the number of steps in each episode


def single_run(
    algorithm: Algorithm,
    world: World,
    n_episodes: int,
    seed: int = 0,
    change: tuple[int, World] | None = None,
    **parameters: Any,
) -> Run:
    """One run of a reference agent. With `change=(k, later)`, the world moves as `later` does after k episodes."""
    signature = list(inspect.signature(algorithm).parameters.values())
    if not _is_reference(algorithm) or signature[0].name != "env":
        raise ValueError("single_run needs a function of rlcourse.reference that takes (env, n_episodes, ..., rng).")
    n_episodes, settings = validation.whole("n_episodes", n_episodes, least=1), _settings(signature[2:-1], parameters)
    world_rng, agent_rng = _generators(world, seed)
    env = simulator(world, world_rng, n_episodes)
    if change is not None:
        episodes, later = change
        if not (later.n_actions == world.n_actions and np.array_equal(later.start, world.start)):
            raise ValueError("The later world must have the same states, actions and start as the first.")
        env = changing(env, validation.whole("The number of episodes before the change", episodes, least=1), later)
    result = _compiled(loops.control, algorithm)(env, 1, n_episodes, tuple(settings.values()), agent_rng)
    return Run(result, np.diff(env.ends, prepend=0))


def sample_episodes(world: World, n_episodes: int, seed: int = 0, policy: ArrayLike | None = None) -> list[list[Step]]:
    """Episodes of `policy` (uniform by default): those of the first run of `learning_curves` with this seed."""
    env = simulator(world, _generators(world, seed)[0])
    env = env._replace(
        first=env.first.tolist(), **{name: as_dicts(getattr(env, name)) for name in ("outcomes", "starts", "progress")}
    )
    choices = as_dicts(policy_records(world.policy_table(policy)))
    steps: Any = collections.defaultdict(dict)
    return [
        [Step(**steps[t]) for t in range(sample_episode(env, choices, steps))]
        for _ in range(validation.whole("n_episodes", n_episodes))
    ]


def _generators(world: World, seed: int) -> list[Generator]:
    """One for the world and one for the agent."""
    if not isinstance(world, World):
        raise ValueError(f"world must be a World, not {world!r}. from_gymnasium(env) makes one.")
    return np.random.default_rng(validation.whole("seed", seed)).spawn(2)


def _states(world: World, scored: ArrayLike) -> Any:
    states = [validation.index("scored state", state, world.n_states) for state in np.ravel(scored).tolist()]
    if not states:
        raise ValueError("scored must name at least one state.")
    return np.array(states)


@functools.lru_cache(maxsize=8)
def _truth(world: World, gamma: float, policy: bytes) -> Floats:
    """A sweep over step sizes asks for the same values each time, and solving takes longer than a short run."""
    return world.values(gamma, np.frombuffer(policy).reshape(world.n_states, world.n_actions))


def _settings(wanted: list[inspect.Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """The algorithm's own parameters, checked, in the order that it takes them."""
    try:
        bound = inspect.Signature(wanted).bind(**given)
    except TypeError as error:
        raise ValueError(f"This algorithm's parameters are {', '.join(p.name for p in wanted)}: {error}.") from None
    bound.apply_defaults()
    return convert(bound.arguments)


def _is_reference(algorithm: Any) -> bool:
    return any(algorithm is function for function in vars(reference).values())


def _compiled(loop: Algorithm, algorithm: Algorithm) -> Algorithm:
    from rlcourse.experiments.compiling import compiled  # numba is slow to import

    return compiled(loop, inspect.unwrap(algorithm))


def _control(
    algorithm: Algorithm,
    world: World,
    shape: tuple[int, int],
    parameters: Parameters,
    world_rng: Generator,
    agent_rng: Generator,
) -> tuple[Floats, Any]:
    """The returns, and the last run's table."""
    size = shape[0] * shape[1]
    if _is_reference(algorithm):
        tables = simulator(world, world_rng, n_returns=size)
        Q = _compiled(loops.control, algorithm)(tables, *shape, parameters, agent_rng)
        return tables.returns.reshape(shape), Q
    env = copy.copy(world)
    env.np_random = world_rng
    env.action_space = gymnasium.spaces.Discrete(world.n_actions, seed=agent_rng.spawn(1)[0])
    recorder = gymnasium.wrappers.RecordEpisodeStatistics(env, buffer_length=size + 1)
    Q = loops.control(algorithm, recorder, *shape, parameters, agent_rng)
    if recorder.episode_count != size:
        raise ValueError(f"The algorithm finished {recorder.episode_count:,} episodes, not {size:,}.")
    return np.array(recorder.return_queue).reshape(shape), Q


def _predict(algorithm: Algorithm, task: loops.Prediction, parameters: Parameters, errors: Floats) -> None:
    def on_steps(episodes: tuple[Records], V: Floats, *rest: Any) -> Floats:
        return as_array(algorithm([_as_steps(episodes[0])], V, *rest), V.shape)

    if _is_reference(algorithm):
        _compiled(loops.prediction, algorithm)(task, parameters, errors)
    else:
        loops.prediction(on_steps, task, parameters, errors)


def _average(algorithm: Algorithm, task: loops.Prediction, parameters: Parameters, errors: Floats) -> None:
    """The reference has an incremental form. Any other function must see all the episodes again each time."""
    history: list[list[Step]] = []

    def on_history(episodes: tuple[Records], V: Floats, *rest: Any) -> Floats:
        if len(history) == errors.shape[1]:
            history.clear()
        history.append(_as_steps(episodes[0]))
        return as_array(algorithm([list(episode) for episode in history], len(V), *rest), V.shape)

    if _is_reference(algorithm):
        incremental, *flags = INCREMENTAL[algorithm]
        _compiled(loops.averaging, incremental)(task, (*parameters, *flags), errors)
    else:
        loops.prediction(on_history, task, parameters, errors)


def _as_steps(records: Records) -> list[Step]:
    return list(map(Step._make, records.tolist()))
