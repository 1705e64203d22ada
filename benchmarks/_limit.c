/* The limit for Q-learning: the same tables and the same work in a plain C loop, with a cheap generator. */
#include <stdint.h>
#include <string.h>

typedef struct { double probability; int64_t next_state; double reward; char terminated; } Outcome;

static inline double uniform(uint64_t *x) {
    *x ^= *x << 13; *x ^= *x >> 7; *x ^= *x << 17;
    return (*x >> 11) * 0x1p-53;
}

static inline double best_value(const double *q, int n) {
    double best = q[0];
    for (int a = 1; a < n; a++) best = q[a] > best ? q[a] : best;
    return best;
}

/* Returns the number of steps taken. */
int64_t q_learning(const Outcome *outcomes, const int64_t *first, double *Q, int n_states, int n_actions, int start,
                   int max_steps, int runs, int n_episodes, double alpha, double gamma, double epsilon) {
    uint64_t x = 88172645463325252u;
    int64_t steps = 0;
    for (int run = 0; run < runs; run++) {
        memset(Q, 0, sizeof(double) * n_states * n_actions);
        for (int episode = 0; episode < n_episodes; episode++) {
            int64_t state = start;
            for (int t = 0; t < max_steps; t++) {
                double *q = Q + state * n_actions;
                int action = 0;
                if (uniform(&x) < epsilon) action = uniform(&x) * n_actions;
                else {
                    double best = best_value(q, n_actions);
                    for (int a = 0, ties = 0; a < n_actions; a++)
                        if (q[a] == best && (++ties == 1 || uniform(&x) * ties < 1)) action = a;
                }
                const Outcome *o = outcomes + first[state * n_actions + action];
                const Outcome *last = outcomes + first[state * n_actions + action + 1] - 1;
                if (o < last) for (double u = uniform(&x); o < last && (u -= o->probability) >= 0;) o++;
                double future = o->terminated ? 0 : best_value(Q + o->next_state * n_actions, n_actions);
                q[action] += alpha * (o->reward + gamma * future - q[action]);
                state = o->next_state;
                steps++;
                if (o->terminated) break;
            }
        }
    }
    return steps;
}
