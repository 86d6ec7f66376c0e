// A trial's memory: operands and workspaces between guard bands, with poison wherever there are no data.
#pragma once

#include "case.h"
#include "state.h"

// Finite, and not zero, in every format.
enum { LEFTOVER = 0x3F803F80 };

// Describes the trial's problem and regions without allocating. Until then, pointers show only their
// alignment. Returns false, with the sizes in `why_not`, if the case cannot fit.
bool size_buffers(trial *self, const dataset *data, const test_case *test, error *why_not);

// Allocates the sized buffers, makes the data and sends them to the device.
bool fill_buffers(trial *self, const dataset *data, error *why_not);

bool allocate_workspace(const trial *self, contender *who, error *why_not);
void release_buffers(trial *self);

// Sends the checker's inputs to the device.
void upload_inputs(const trial *self);

// Queues the writing of every operand's buffer from the inputs.
void lay_out_operands(const trial *self);

// A call that reads its output, as every TRSM does, must find it as it was: repeated solves would decay to
// zeros.
static inline bool needs_restoring(const trial *self) { return self->inputs[self->output] != NULL; }
void restore_output(const trial *self);

// As restore_output, but an output that is not read gets ordinary numbers, as a program's would hold.
void lay_out_used_output(const trial *self);

// Queues the copying of the output to `answer`.
void gather_answer(const trial *self);

// Copies that to the checker's staging, and waits.
void download_answer(const trial *self);

// The bytes of an operand without its padding.
static inline size_t packed_bytes(const region *of) { return of->lines * of->line_bytes; }
