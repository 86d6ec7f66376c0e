// A text file, a line at a time, in a fixed amount of memory.
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { LONGEST_LINE = 1 << 16 };

// UTF-16, as PowerShell and Excel write it, is known by its byte-order mark.
typedef enum text_encoding { UTF_8, UTF_16_LITTLE, UTF_16_BIG } text_encoding;

typedef struct line_reader {
    FILE *stream;
    text_encoding encoding;
    bool follows_cr;
    size_t number; // Of the line on which `text` starts, from 1.
    size_t lines_read;
    size_t length;
    bool is_cut, has_nul;
    char text[LONGEST_LINE + 1];
} line_reader;

// A line ends in LF, CRLF or CR, which it does not keep; nor does it keep a byte-order mark. Both return
// false at the end of the file.
bool next_line(line_reader *self);
// Adds the next line to this one, after a space.
bool extend_line(line_reader *self);
