// What is thought to lie behind a wrong answer.
#pragma once

// Starts as zeros, which stand for no cause.
typedef struct cause {
    const char *name; // One of those in docs/checking.md. Findings are grouped by it.
    char text[320];   // Whole sentences, each after a space.
} cause;

// Adds a sentence, which needs no full stop. The first name that a cause is given stands.
void add_cause(cause *to, const char *name, const char *sentence, ...) __attribute__((format(printf, 3, 4)));

// Adds all that another says, if anything.
void append_cause(cause *to, const cause *more);
