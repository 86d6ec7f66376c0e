// What a command says beside its output.
#pragma once

// A line on standard error.
void notice(const char *text);
