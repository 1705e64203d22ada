import math

import numpy as np

from tests.bank import right, wrong


@right
def loop(n_states, group_size):
    x = np.zeros((n_states, math.ceil(n_states / group_size)))
    for s in range(n_states):
        x[s, s // group_size] = 1
    return x


@right
def rows_of_the_identity(n_states, group_size):
    groups = np.arange(n_states) // group_size
    return np.eye(groups[-1] + 1)[groups]


@right
def booleans(n_states, group_size):
    groups = np.arange(n_states) // group_size
    return groups[:, None] == np.unique(groups)


@right
def lists(n_states, group_size):
    starts = range(0, n_states, group_size)
    return [[int(start <= s < start + group_size) for start in starts] for s in range(n_states)]


@right
def repeated_and_trimmed(n_states, group_size):
    return np.repeat(np.eye(-(-n_states // group_size), dtype=int), group_size, axis=0)[:n_states]


@right
def column_by_column(n_states, group_size):
    columns = []
    for start in range(0, n_states, group_size):
        column = np.zeros(n_states, dtype=np.float32)
        column[start : start + group_size] = 1
        columns.append(column)
    return np.column_stack(columns)


@wrong("last-group-not-full")
def floor_with_slices(n_states, group_size):
    x = np.zeros((n_states, n_states // group_size))
    for g in range(x.shape[1]):
        x[g * group_size : (g + 1) * group_size, g] = 1
    return x


@wrong("last-group-not-full")
def floor_with_index(n_states, group_size):
    x = np.zeros((n_states, n_states // group_size))
    for s in range(n_states):
        x[s, s // group_size] = 1
    return x


@wrong("empty-group")
def always_one_more(n_states, group_size):
    return np.eye(n_states // group_size + 1)[np.arange(n_states) // group_size]


@wrong("groups-interleaved")
def remainder_as_group(n_states, group_size):
    n_groups = math.ceil(n_states / group_size)
    return np.eye(n_groups)[np.arange(n_states) % n_groups]


@wrong("size-taken-for-count")
def remainder_of_size(n_states, group_size):
    return np.eye(group_size)[np.arange(n_states) % group_size]


@wrong("axes-swapped")
def transposed(n_states, group_size):
    return np.eye(math.ceil(n_states / group_size))[:, np.arange(n_states) // group_size]


@wrong("group-number-as-feature")
def group_numbers(n_states, group_size):
    return np.arange(n_states) // group_size


@wrong("last-group-not-full")
def not_trimmed(n_states, group_size):
    return np.repeat(np.eye(math.ceil(n_states / group_size)), group_size, axis=0)


@wrong("leftovers-joined")
def leftovers_join_the_last_group(n_states, group_size):
    n_groups = max(1, n_states // group_size)
    return np.eye(n_groups)[np.minimum(np.arange(n_states) // group_size, n_groups - 1)]


@wrong("size-taken-for-count")
def size_taken_for_count(n_states, group_size):
    return np.eye(group_size)[np.arange(n_states) * group_size // n_states]


@wrong("rows-shared")
def rows_are_one_list(n_states, group_size):
    x = [[0] * math.ceil(n_states / group_size)] * n_states
    for s in range(n_states):
        x[s][s // group_size] = 1
    return np.array(x)


@wrong("fraction-as-index")
def true_division(n_states, group_size):
    x = np.zeros((n_states, math.ceil(n_states / group_size)))
    for s in range(n_states):
        x[s, s / group_size] = 1
    return x
