/* Runs a solver's program in C. bridge.py describes the exchange. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "problem.h"

enum { X, INDICES, INDPTR, Y, LMBDS, N_ARRAYS };
static const char *const NAMES[N_ARRAYS] = {"X", "indices", "indptr", "y", "lmbds"};
static void *arrays[N_ARRAYS];
static size_t lengths[N_ARRAYS];
static FILE *replies;

static void *zeros(size_t length, size_t size) {
    void *memory = calloc(length + 1, size);
    if (!memory) {
        fputs("error out of memory\n", replies);
        exit(1);
    }
    return memory;
}

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

static double number(const char *name) { return atof(getenv(name)); }

static void answer(double stop_val) {
    Problem problem = {
        .n_samples = number("n_samples"), .n_features = number("n_features"),
        .X = arrays[X], .indices = arrays[INDICES], .indptr = arrays[INDPTR], .y = arrays[Y],
        .lmbds = arrays[LMBDS], .n_lmbds = lengths[LMBDS], .l1_ratio = number("l1_ratio"),
        .fit_intercept = number("fit_intercept"), .threads = number("threads"),
    };
    size_t rows = problem.n_lmbds ? problem.n_lmbds : 1, length = rows * (problem.n_features + 1);
    double *numbers = zeros(length, sizeof(double));
    double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID), wall = seconds(CLOCK_MONOTONIC);
    solve(&problem, stop_val, numbers, numbers + length - rows);
    wall = seconds(CLOCK_MONOTONIC) - wall;
    cpu = seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;
    fflush(stdout);
    fprintf(replies, "solved %.9f %.9f %zu\n", wall, cpu, length);
    fwrite(numbers, sizeof(double), length, replies);
    free(numbers);
}

static void read_array(const char *name, size_t length, size_t size) {
    void *array = zeros(length, size);
    if (fread(array, size, length, stdin) < length) exit(1);
    for (int slot = 0; slot < N_ARRAYS; slot++) {
        if (!strcmp(name, NAMES[slot])) {
            arrays[slot] = array;
            lengths[slot] = length;
            return;
        }
    }
    free(array);
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    replies = fdopen(3, "wb");
    fputs("ready\n", replies);
    while (fflush(replies), getline(&line, &capacity, stdin) > 0) {
        char *rest = line;
        const char *name = strsep(&rest, " "), *kind = strsep(&rest, " ");
        const char *value = strsep(&rest, "\n");
        if (!strcmp(name, "new")) {
            for (int slot = 0; slot < N_ARRAYS; slot++) {
                free(arrays[slot]);
                arrays[slot] = NULL;
                lengths[slot] = 0;
            }
        } else if (!strcmp(name, "stop_val")) {
            answer(atof(value));
        } else if (!strcmp(kind, "float64")) {
            read_array(name, atoll(value), sizeof(double));
        } else if (!strcmp(kind, "int32")) {
            read_array(name, atoll(value), sizeof(int32_t));
        } else {
            setenv(name, value, 1);
        }
    }
    free(line);
    return 0;
}
