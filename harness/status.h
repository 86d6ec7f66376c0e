// The one error path: functions return an exit code, and leave a message for the user when it is not zero.
#pragma once

typedef enum exit_code {
    EXIT_PASSED = 0,
    EXIT_WRONG = 1,     // A wrong result, a crash, a time-out, or too much error.
    EXIT_BAD_INPUT = 2, // A bad command line, config, result or tuning file.
    EXIT_SLOW = 3,      // A speed threshold missed, a regression, or a missing baseline row.
    EXIT_UNMEASURED = 4 // No such device, nothing ran, an unusable result, output not writable, or no memory.
} exit_code;

typedef struct error {
    char message[1024];
} error;

// Writes the message and returns the code: `return fail(err, EXIT_BAD_INPUT, "...", ...);`
exit_code fail(error *err, exit_code code, const char *format, ...) __attribute__((format(printf, 3, 4)));

// The code that wins where both apply: 2, then 1, then 4, then 3.
exit_code worse(exit_code a, exit_code b);

// Passes a failure up to the caller.
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        exit_code tried = (call);                                                                            \
        if (tried)                                                                                           \
            return tried;                                                                                    \
    } while (0)

// For memory that nothing can go on without. If it is NULL, this says so and ends the process with exit
// code 4.
void *or_out_of_memory(void *memory);
